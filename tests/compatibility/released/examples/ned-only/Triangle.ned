import cowsim.myrinet.Cable;
import cowsim.myrinet.Host;
import cowsim.myrinet.Switch;
import cowsim.networks.MyrinetBase;

//
// Two switches in one room and a faster one in the next, with two hosts on each.
//
network Triangle extends MyrinetBase
{
    submodules:
        north: Switch {
            @display("p=300,130");
        }
        south: Switch {
            @display("p=300,270");
        }
        annex: FastSwitch {
            @display("p=500,200");
        }
        northHost[2]: Host {
            @display("p=240,40,row,120");
        }
        southHost[2]: Host {
            @display("p=240,360,row,120");
        }
        annexHost[2]: Host {
            @display("p=620,150,column,100");
        }
    connections:
        north.port++ <--> Cable <--> south.port++;
        north.port++ <--> LongCable <--> annex.port++;
        south.port++ <--> LongCable <--> annex.port++;
        for i=0..1 {
            northHost[i].port++ <--> Cable <--> north.port++;
            southHost[i].port++ <--> Cable <--> south.port++;
            annexHost[i].port++ <--> Cable { length = 2m; } <--> annex.port++;
        }
}
