package cowsim.networks;

//
// A ~Cluster with the links of Myrinet-2000: 2 Gb/s each way, which is 4 ns a
// byte. Its crossbars have 16 ports; here the topology gives the number in use.
// Delays, buffer marks and firmware stay those of the 1.28 Gb/s hardware.
//
network Myrinet2000 extends Cluster
{
    parameters:
        cycle = default(4ns);
}
