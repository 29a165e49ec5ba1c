package cowsim.routing;

import cowsim.contract.IPathSelector;

//
// Up*/down* by destination, on one lane. See ~UpDownByDestination.
//
simple UPDN extends FixedSelector like IPathSelector
{
    parameters:
        table = default("UPDN");
}

//
// Balanced shortest paths, on lanes that rise along the way. See ~MinimalRouting.
//
simple MIN extends FixedSelector like IPathSelector
{
    parameters:
        table = default("MIN");
}

//
// One shortest path for each pair of switches, in few lanes. See ~LayeredShortestPaths.
//
simple LASH extends FixedSelector like IPathSelector
{
    parameters:
        table = default("LASH");
}

//
// Balanced shortest paths by destination, in as few lanes as will do. See ~LayeredBalancedPaths.
//
simple DFSSSP extends FixedSelector like IPathSelector
{
    parameters:
        table = default("DFSSSP");
}

//
// D-mod-k on a fat tree. See ~FatTreeRouting.
//
simple FTREE extends FixedSelector like IPathSelector
{
    parameters:
        table = default("FTREE");
}

//
// Dimension order on a mesh, torus, hypercube or HyperX. See ~DimensionOrder.
//
simple DOR extends FixedSelector like IPathSelector
{
    parameters:
        table = default("DOR");
}

//
// The routing by destination that suits the network and its lanes best. See ~BestRouting.
//
simple AUTO extends FixedSelector like IPathSelector
{
    parameters:
        table = default("AUTO");
}
