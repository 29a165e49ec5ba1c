package cowsim.networks;

import cowsim.contract.IHost;
import cowsim.contract.ISwitch;
import cowsim.myrinet.Cable;

//
// A Myrinet network wired from a generator or a file. The NED functions
// wiringCount() and wiringField() look up the tables that `topology` describes.
//
network Cluster extends MyrinetBase
{
    parameters:
        string topology @inputFile(optional) = default("random:8:1"); // a generator such as "torus:8x8", an edge list or a wiring file
        int hostsPerSwitch = default(4); // where the topology names no hosts
        double cableLength @unit(m) = default(10m); // where the topology gives none
    submodules:
        switch[wiringCount("switch")]: <default("Switch")> like ISwitch {
            parameters:
                @display("p=${wiringField('switch', index, 'x')},${wiringField('switch', index, 'y')}");
            gates:
                port[wiringField("switch", index, "ports")];
        }
        host[wiringCount("host")]: <default("Host")> like IHost {
            parameters:
                @display("p=${wiringField('host', index, 'x')},${wiringField('host', index, 'y')}");
            gates:
                port[wiringField("host", index, "ports")];
        }
    connections allowunconnected:
        for i=0..wiringCount("link")-1 {
            switch[wiringField("link", i, "a")].port[wiringField("link", i, "aPort")] <--> Cable {
                gbps = default(wiringField("link", i, "gbps"));
                length = default(wiringField("link", i, "metres") > 0 ? wiringField("link", i, "metres") * 1m : parent.cableLength);
                delay = default(wiringField("link", i, "nanoseconds") > 0 ? wiringField("link", i, "nanoseconds") * 1ns
                    : wiringField("link", i, "cycles") > 0 ? wiringField("link", i, "cycles") * parent.cycle : this.delayPerMetre * (this.length / 1m));
            } <--> switch[wiringField("link", i, "b")].port[wiringField("link", i, "bPort")];
        }
        for i=0..wiringCount("hostLink")-1 {
            host[wiringField("hostLink", i, "a")].port[wiringField("hostLink", i, "aPort")] <--> Cable {
                gbps = default(wiringField("hostLink", i, "gbps"));
                length = default(wiringField("hostLink", i, "metres") > 0 ? wiringField("hostLink", i, "metres") * 1m : parent.cableLength);
                delay = default(wiringField("hostLink", i, "nanoseconds") > 0 ? wiringField("hostLink", i, "nanoseconds") * 1ns
                    : wiringField("hostLink", i, "cycles") > 0 ? wiringField("hostLink", i, "cycles") * parent.cycle : this.delayPerMetre * (this.length / 1m));
            } <--> switch[wiringField("hostLink", i, "b")].port[wiringField("hostLink", i, "bPort")];
        }
}
