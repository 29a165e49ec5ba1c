import cowsim.myrinet.Cable;
import cowsim.myrinet.Host;
import cowsim.networks.MyrinetBase;

//
// Three switches in a row, with a host on each.
//
network Chain extends MyrinetBase
{
    submodules:
        left: CountingSwitch {
            @display("p=200,60");
        }
        middle: CountingSwitch {
            @display("p=350,60");
        }
        right: CountingSwitch {
            @display("p=500,60");
        }
        host[3]: Host {
            @display("p=200,180,row,150");
        }
    connections:
        left.port++ <--> Cable <--> middle.port++;
        middle.port++ <--> Cable <--> right.port++;
        host[0].port++ <--> Cable <--> left.port++;
        host[1].port++ <--> Cable <--> middle.port++;
        host[2].port++ <--> Cable <--> right.port++;
}
