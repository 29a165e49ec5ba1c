package cowsim.apps;

import cowsim.contract.IApplication;

//
// Sends numbered messages without waiting for an answer, and checks the order
// of those that it gets.
//
// Scalars: bytesSent, bytesReceived, misorderedMessages, and throughput (10^6
// bit/s received, from time zero, or the end of `warmup-period`, to the last arrival).
//
simple StreamApp extends Application like IApplication
{
    parameters:
        @model(StreamApp);
        volatile int messageSize @unit(B) = default(1MiB); // of each message
        string messageSizes = default(""); // sizes in bytes that it takes in turn, such as "65536 8 0", instead of messageSize
        int peerProcess = default(-1); // the process that it sends to, which may be on its own host; -1 for that of its own number
        int messages = default(100); // to send, up to a million
        volatile double interval @unit(s) = default(0s); // between its calls to send
        bool endsRun = default(true); // the run ends when the messages of all such applications have arrived
}
