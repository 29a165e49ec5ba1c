import cowsim.networks.Cluster;

//
// Prints the times of the future events.
//
simple Lister
{
    parameters:
        double time @unit(s) = default(50us);
}

network ListedCluster extends Cluster
{
    submodules:
        lister: Lister;
}
