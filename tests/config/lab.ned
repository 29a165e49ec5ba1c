import cowsim.contract.ISwitch;
import cowsim.myrinet.*;
import cowsim.networks.MyrinetBase;

module SlowSwitch extends Switch like ISwitch
{
    parameters:
        crossbar.routingDelay = default(250ns);
}

channel LongCable extends Cable
{
    length = default(20m);
}

// Two hosts, on the ends of a line of switches.
network Line extends MyrinetBase
{
    parameters:
        int switches = default(2);
        bool longCables = default(false);
    submodules:
        switch[switches]: <default("Switch")> like ISwitch;
        host[2]: Host;
    connections:
        for i=1..switches-1 {
            switch[i - 1].port++ <--> Cable <--> switch[i].port++ if !longCables;
            switch[i - 1].port++ <--> LongCable <--> switch[i].port++ if longCables;
        }
        host[0].port++ <--> Cable <--> switch[0].port++;
        host[1].port++ <--> Cable <--> switch[switches - 1].port++;
}
