package cowsim.networks;

import cowsim.hosts.DirectCable;
import cowsim.hosts.DirectHost;
import cowsim.hosts.ServedHost;
import cowsim.hosts.ethernet.EthernetSwitch;

//
// A flat neighborhood network: any two hosts have a switch in common, and no
// cable joins two switches. One further NIC of each host is kept for IP, and
// reaches a file server, whose address follows those of the hosts.
//
network FlatNeighborhood
{
    parameters:
        string topology @inputFile; // a wiring with hosts and switches, and no links between switches
        int hostsPerSwitch = 0; // the wiring names its own hosts
        int nics = default(0); // in each host besides that for IP, if more than the wiring uses; the rest stay unplugged
    submodules:
        switch[wiringCount("switch")]: EthernetSwitch {
            parameters:
                @display("p=330,330,ring,330,330");
            gates:
                port[wiringField("switch", index, "ports")];
        }
        node[wiringCount("host")]: ServedHost {
            parameters:
                @display("p=60,60,ring,600,600");
                address = index;
            gates:
                port[parent.nics > wiringField("host", index, "ports") ? parent.nics : wiringField("host", index, "ports")];
        }
        serviceSwitch: EthernetSwitch {
            parameters:
                @display("p=660,660");
            gates:
                port[wiringCount("host") + 1];
        }
        server: DirectHost {
            parameters:
                @display("p=660,560");
                address = wiringCount("host");
                transport.typename = "IpStack";
                app[*].typename = "StreamApp";
                app[*].endsRun = false;
            gates:
                port[1];
        }
    connections allowunconnected:
        for i=0..wiringCount("hostLink")-1 {
            node[wiringField("hostLink", i, "a")].port[wiringField("hostLink", i, "aPort")] <--> DirectCable <--> switch[wiringField("hostLink", i, "b")].port[wiringField("hostLink", i, "bPort")];
        }
        // Cabled so that the switches can refuse them.
        for i=0..wiringCount("link")-1 {
            switch[wiringField("link", i, "a")].port[wiringField("link", i, "aPort")] <--> DirectCable <--> switch[wiringField("link", i, "b")].port[wiringField("link", i, "bPort")];
        }
        for i=0..wiringCount("host")-1 {
            node[i].service <--> DirectCable <--> serviceSwitch.port[i];
        }
        server.port[0] <--> DirectCable <--> serviceSwitch.port[wiringCount("host")];
}
