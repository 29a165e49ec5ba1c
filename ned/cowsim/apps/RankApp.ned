package cowsim.apps;

import cowsim.contract.IApplication;
import cowsim.contract.Model;

//
// Runs the ranks that the network's ~Launcher places on this host. Each rank is a
// process, and computes on the core of its number; the transport's work on that
// core interrupts it.
//
// A small message is sent at once (eager), and its send ends there. A large one
// is announced, and its data follow when the receive is posted (rendezvous); its
// send ends when they have arrived.
//
simple RankApp extends Model like IApplication
{
    parameters:
        @model(RankApp);
        @display("i=block/app");
        int process = default(0); // the number of its first rank on this host; the others follow
        int eagerLimit @unit(B) = default(65535B); // the largest eager message
        bool handshake = default(true); // false if the transport's times already include one: data then go at once, and only the send's end waits
        string transportModule = default("^.transport"); // the path of the message transport
}
