import cowsim.contract.ISwitch;
import cowsim.myrinet.Cable;
import cowsim.myrinet.Host;
import cowsim.networks.MyrinetBase;

// 5 switches and 10 hosts.
network Lab extends MyrinetBase
{
    submodules:
        switch[5]: <default("Switch")> like ISwitch {
            gates:
                port[4];
        }
        host[10]: Host {
            gates:
                port[1];
        }
    connections allowunconnected:
        switch[0].port[2] <--> Cable <--> switch[1].port[2];
        switch[0].port[3] <--> Cable <--> switch[4].port[2];
        switch[1].port[3] <--> Cable <--> switch[2].port[2];
        switch[2].port[3] <--> Cable <--> switch[3].port[2];
        switch[3].port[3] <--> Cable <--> switch[4].port[3];
        host[0].port[0] <--> Cable <--> switch[0].port[0];
        host[1].port[0] <--> Cable <--> switch[0].port[1];
        host[2].port[0] <--> Cable <--> switch[1].port[0];
        host[3].port[0] <--> Cable <--> switch[1].port[1];
        host[4].port[0] <--> Cable <--> switch[2].port[0];
        host[5].port[0] <--> Cable <--> switch[2].port[1];
        host[6].port[0] <--> Cable <--> switch[3].port[0];
        host[7].port[0] <--> Cable <--> switch[3].port[1];
        host[8].port[0] <--> Cable <--> switch[4].port[0];
        host[9].port[0] <--> Cable <--> switch[4].port[1];
}
