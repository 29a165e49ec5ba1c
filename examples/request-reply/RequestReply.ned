import cowsim.contract.IPacketApp;

//
// Sends requests to a server, one at a time, and answers those that it gets.
//
simple RequestReply like IPacketApp
{
    parameters:
        @display("i=block/app");
        int requests = default(0); // how many to send
        volatile int server = default(0); // the host to ask
        volatile int requestBytes @unit(B) = default(64B); // of each request
        volatile int replyBytes @unit(B) = default(1024B); // of each reply
        @signal[roundTrip](type=simtime_t);
        @statistic[roundTrip](title="from a request to its reply"; unit=s; record=count,mean,max,vector?);
    gates:
        input in;
        output out;
}
