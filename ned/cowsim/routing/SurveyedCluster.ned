package cowsim.routing;

import cowsim.contract.Model;
import cowsim.networks.Cluster;
import cowsim.networks.InfinibandCluster;

//
// Follows the routes that the hosts use under load, for uniform traffic with the
// message lengths of their ~SyntheticSource, and ends the run at time 0.
//
// Scalars: meanHops (links between switches), meanItbs, minimalFraction, and
// throughputBound, the load in payload flits/ns/host that fills the busiest link.
//
simple RouteSurvey extends Model
{
    parameters:
        @model(RouteSurvey);
        @display("i=block/cogwheel");
        bool followRoutes = default(true); // false only ends the run, for the sake of the mapper's files
        string reportFile @outputFile = default(""); // JSON with the scalars, any dependency cycle, and the use of each port
}

//
// A ~Cluster whose routes are surveyed instead of simulated.
//
network SurveyedCluster extends Cluster
{
    submodules:
        survey: RouteSurvey {
            @display("p=70,275;is=s");
        }
}

//
// An ~InfinibandCluster whose routes are surveyed instead of simulated.
//
network SurveyedInfinibandCluster extends InfinibandCluster
{
    submodules:
        survey: RouteSurvey {
            @display("p=70,275;is=s");
        }
}
