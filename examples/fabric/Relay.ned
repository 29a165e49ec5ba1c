import cowsim.contract.INic;
import cowsim.contract.ISwitch;
import cowsim.contract.Model;
import cowsim.networks.Cluster;

//
// A store-and-forward switch with unlimited room at each output.
//
simple RelaySwitch extends Model like ISwitch
{
    parameters:
        @model(RelaySwitch);
        @display("i=device/switch");
        double delay @unit(s) = default(100ns); // from a packet's tail to its first byte out
    gates:
        inout port[];
}

//
// The NIC for a ~RelaySwitch. It uses its first port, and has no ITBs.
//
simple RelayNic extends Model like INic
{
    parameters:
        @model(RelayNic);
        int headerBytes @unit(B) = default(8B); // of each packet
    gates:
        inout port[];
}

//
// Any topology, with these switches and NICs. A cable carries a byte a nanosecond.
//
network RelayCluster extends Cluster
{
    parameters:
        cycle = 1ns;
        switch[*].typename = "RelaySwitch";
        host[*].nic.typename = "RelayNic";
        host[*].firmware.typename = "";
}
