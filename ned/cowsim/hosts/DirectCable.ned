package cowsim.hosts;

import cowsim.myrinet.Cable;

//
// The cable of a ~DirectHost, whose cards time their own packets.
//
channel DirectCable extends Cable
{
    parameters:
        delayPerMetre = default(5ns);
}
