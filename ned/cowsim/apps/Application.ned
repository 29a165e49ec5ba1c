package cowsim.apps;

import cowsim.contract.Model;

//
// The base of the benchmarks. Each talks to the process of the same number on
// other hosts.
//
simple Application extends Model
{
    parameters:
        @display("i=block/app");
        int peer = default(-1); // the host that it sends to; with -1 it only answers
        int process = default(0); // its number on this host, which also chooses its core
        string transportModule = default("^.transport"); // the path of the message transport
}
