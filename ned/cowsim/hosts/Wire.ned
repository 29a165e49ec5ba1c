package cowsim.hosts;

import cowsim.contract.ModelChannel;

//
// A cable between NICs and switches that time their own frames.
//
channel Wire extends ModelChannel
{
    parameters:
        delay = default(50ns); // 10 m
}
