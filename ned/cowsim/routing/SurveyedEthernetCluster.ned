package cowsim.routing;

import cowsim.networks.EthernetCluster;

//
// An ~EthernetCluster whose routes are surveyed instead of simulated.
//
network SurveyedEthernetCluster extends EthernetCluster
{
    submodules:
        survey: RouteSurvey {
            @display("p=70,275;is=s");
        }
}
