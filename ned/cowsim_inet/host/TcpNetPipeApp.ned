package cowsim_inet.host;

import inet.applications.contract.IApp;

//
// NetPIPE's ping-pong over TCP. With a `peer` it is the transmitter, whose sizes,
// rounds and `verifyData` hold for both ends; without, it answers. The run ends
// when every transmitter of the network is done.
//
// Scalars: oneWayTime[BYTES] (s, half a round trip) and throughput[BYTES] (10^6
// bit/s) for each size; with `verifyData`, bytesVerified.
//
simple TcpNetPipeApp like IApp
{
    parameters:
        @display("i=block/app");
        string peer = default(""); // the path of the application that answers, such as "^.^.pc[1].app[0]"
        int port = default(5002); // on which an answering application listens
        double startTime @unit(s) = default(1ms); // when the transmitter connects
        double settleTime @unit(s) = default(10ms); // from the connection to the first block, so that the handshake's last packet is not timed
        int smallestSize @unit(B) = default(1B); // of NetPIPE's schedule
        int largestSize @unit(B) = default(8MiB); // of the schedule, before the 3 bytes that it adds
        string sizes = default(""); // rising sizes in bytes, such as "1 1024 65536", instead of the schedule
        int warmupRounds = default(1); // untimed round trips of each size
        int rounds = default(3); // timed round trips of each size
        bool verifyData = default(false); // send real bytes, and stop with an error at the first wrong one
        string outputFile = default(""); // np.out in the layout of NetPIPE 3.x
        string resourcesModule = default("^.resources"); // the path of the HostResources that pays for its calls
    gates:
        input socketIn @labels(TcpCommand/up);
        output socketOut @labels(TcpCommand/down);
}
