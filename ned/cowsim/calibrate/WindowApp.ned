package cowsim.calibrate;

import cowsim.apps.Application;
import cowsim.contract.IApplication;

//
// A bandwidth test in the manner of osu_bw. For each size it sends a window of
// messages without waiting, and its peer answers the last with one byte.
//
// Scalars: messageTime[BYTES] (s), the time of the window over its messages.
//
simple WindowApp extends Application like IApplication
{
    parameters:
        @model(WindowApp);
        string sizes = default(""); // rising sizes in bytes, such as "1 1024 65536", instead of NetPIPE's schedule
        int largestSize @unit(B) = default(4MiB); // of the schedule
        int window = default(64); // messages, as in osu_bw
}
