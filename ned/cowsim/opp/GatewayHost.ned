package cowsim.opp;

import cowsim.contract.IHost;
import cowsim.contract.IPacketApp;
import cowsim.myrinet.Host;

//
// A host of any fabric whose application is an ordinary OMNeT++ module. Name its
// type with `app.typename`. It needs OMNeT++.
//
module GatewayHost extends Host like IHost
{
    parameters:
        source.typename = "QueueSource";
    submodules:
        gateway: PacketGateway {
            @display("p=300,50");
        }
        app: <> like IPacketApp {
            @display("p=420,50");
        }
    connections:
        app.out --> gateway.in;
        gateway.out --> app.in;
}
