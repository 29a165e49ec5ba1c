import cowsim.networks.Cluster;

//
// Prints the watches, display strings and messages of the network, and ends the run.
//
simple Probe
{
    parameters:
        double time @unit(s);
}

network ProbedCluster extends Cluster
{
    submodules:
        probe: Probe;
}
