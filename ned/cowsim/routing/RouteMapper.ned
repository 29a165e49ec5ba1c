package cowsim.routing;

import cowsim.contract.IMapper;
import cowsim.contract.Model;

//
// Explores the actual wiring, numbers switches and hosts in the order of their
// declaration, and has the sibling `tables` compute the route tables that the
// hosts' selectors ask for. Before the first message it proves that all those
// routes together, with any from a trace, cannot deadlock.
//
// Scalars: `root` (-1 for routes without one) and `deadlockFree`; `lanesUsed` on a
// fabric with lanes; and under AUTO its choice, as in `chose:FTREE`.
//
simple RouteMapper extends Model like IMapper
{
    parameters:
        @model(RouteMapper);
        @display("i=block/network2");
        int lanes = default(1); // the most that the routes may use; a fabric with virtual lanes sets it
        int root = default(-1); // of the spanning tree; -1 takes the most central switch, by its summed distances
        bool searchRoot = default(false); // try each root, and keep the one with the lowest peak of up*/down* paths on a link
        bool shallowRoot = default(false); // take as the root the lowest-numbered switch whose breadth-first tree has the fewest levels
        int rootSearchPaths = default(4194304); // a search tries the most central roots until it has computed this many paths: all, up to 161 switches
        bool firstPath = default(false); // take the first candidate that a breadth-first search finds (the lowest port at each switch) instead of a uniform draw
        string itbHost = default("drawn"); // which host of a switch holds an ITB: one "drawn" for each pair of hosts, the "first", or the k-th for the switch's k-th "link"
        bool balance = default(false); // choose among the candidates so as to unload the busiest links
        string failedLinks = default(""); // as "0-1 3:4": every cable between switches 0 and 1, and the one in port 4 of switch 3
        string failedSwitches = default(""); // as "2 5"; hosts left without a switch fall silent
        bool largestComponent = default(false); // use the connected part with the most hosts, instead of refusing a network in parts
        bool allowDeadlock = default(false); // run routes whose channel dependencies form a cycle
        string routeFile @outputFile = default(""); // CSV source,destination,route of the table that each host uses most under load
        string forwardingFile @outputFile = default(""); // that table as a forwarding file, if it goes by destination
        string importFile @inputFile = default(""); // a file of either kind, for the routing TABLE
        string subnetModule = default("^.subnet"); // where the network has it: the rate of cables without their own, the MTU and the header
}
