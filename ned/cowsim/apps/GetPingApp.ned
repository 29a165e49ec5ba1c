package cowsim.apps;

import cowsim.contract.IApplication;

//
// Times remote gets, as Quadrics' pgping does: it issues a batch, waits for all
// of it, and repeats. The sizes double. It ends the run after the last.
//
// Scalars: getTime[BYTES] (s), the mean time of a batch divided by its gets.
//
simple GetPingApp extends Application like IApplication
{
    parameters:
        @model(GetPingApp);
        int smallestSize @unit(B) = default(4B); // the first size
        int largestSize @unit(B) = default(64B); // no size is larger
        int batch = default(1); // gets issued before it waits; 1 is a blocking get
        int rounds = default(10); // batches of each size
}
