import cowsim.contract.IPathSelector;
import cowsim.contract.ISwitch;
import cowsim.myrinet.Cable;
import cowsim.myrinet.Switch;
import cowsim.routing.UD_ITB_50;

//
// A ~Switch that routes in a third of the time.
//
module FastSwitch extends Switch like ISwitch
{
    parameters:
        crossbar.routingDelay = default(50ns);
}

//
// A ~Cable to the next room.
//
channel LongCable extends Cable
{
    parameters:
        length = default(25m);
}

//
// ITBs for a quarter of the messages.
//
simple UD_ITB_25 extends UD_ITB_50 like IPathSelector
{
    parameters:
        maxlo = default(25);
}
