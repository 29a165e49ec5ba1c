package cowsim.apps;

import cowsim.contract.IApplication;
import cowsim.contract.Model;

//
// Other people's traffic: Poisson messages to the other hosts that run one of
// these, each as likely as the next. It never ends the run.
//
// Scalar: bytesSent.
//
simple BackgroundApp extends Model like IApplication
{
    parameters:
        @model(BackgroundApp);
        @display("i=block/source");
        double load = default(0); // mean offered payload, flits/ns/host
        int bytes @unit(B) = default(4096B); // of a message
        int window = default(16); // its messages under way at most, so that a saturated network's queues stay finite
        int process = default(0); // its number on this host, which also chooses its core
        string transportModule = default("^.transport"); // the path of the message transport
}
