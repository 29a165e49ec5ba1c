package cowsim.hosts;

import cowsim.contract.IHost;

//
// The released name of ~DirectHost.
//
module Node extends DirectHost
{
}

//
// The released name of ~ServedHost.
//
module ServedNode extends ServedHost
{
}

//
// The released name of an ~ApplicationHost with a ~MyrinetTransport.
//
module MyrinetNode extends ApplicationHost like IHost
{
    parameters:
        transport.typename = default("MyrinetTransport");
}

//
// The released name of ~DirectCable.
//
channel Wire extends DirectCable
{
}
