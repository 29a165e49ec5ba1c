package cowsim.apps;

import cowsim.contract.Model;

//
// Places the ranks of each ~ParallelJob on the hosts that run a ~RankApp, starts them, and
// ends the run when all have ended. Ranks that wait for ever end it as a deadlock.
//
simple Launcher extends Model
{
    parameters:
        @model(Launcher);
        @display("i=block/control");
        string placement = default("in-order"); // or "random"; each job starts on a host of its own
        int ranksPerHost = default(1); // consecutive ranks share a host
        string placementFile @inputFile = default(""); // instead: a host's number on each line, for each rank of each job
        bool inTurn = default(false); // each job starts when the one before has ended, on the same hosts
        int onlyJob = default(-1); // run this job alone, where it would be among the others; -1 for all
        string linkFile @outputFile = default(""); // CSV: the share of the run in which each link was busy, and stopped
}
