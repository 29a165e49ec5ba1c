package cowsim.stats;

import cowsim.contract.IMonitor;

//
// A ~DrainMonitor that also writes the story of one packet of a trace: each
// switch, each wait and for whom, and each ITB.
//
simple StoryMonitor extends DrainMonitor like IMonitor
{
    parameters:
        @model(StoryMonitor);
        int packet = default(0); // its row in the trace, from 0
        string storyFile @outputFile = default(""); // gets a line for each step: the cycle, the switch or host, and a sentence, with tabs between
}
