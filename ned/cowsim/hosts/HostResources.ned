package cowsim.hosts;

import cowsim.contract.Model;

//
// The cores and the I/O bus of a host. Its stacks and NICs reserve work on them
// by direct call; each core, and the bus, does one job at a time, first come
// first served. With the defaults the host costs nothing.
//
// Scalars, as shares of the time after warmup-period:
// - cpuUse: of all cores together. It is the sum of cpuCalls, cpuProtocol,
//   cpuCopies, cpuInterrupts, cpuPolling and cpuComputing.
// - busUse.
//
simple HostResources extends Model
{
    parameters:
        @model(HostResources);
        @display("i=device/cpu");
        int cores = default(1); // a process runs on the core of its number, modulo this
        double callCost @unit(s) = default(0s); // CPU time of a call that sends, or receives, a message
        double sendPacketCost @unit(s) = default(0s); // CPU time for each packet sent
        double receivePacketCost @unit(s) = default(0s); // CPU time for each packet received
        double copyByteCost @unit(s) = default(0s); // CPU time for each byte copied
        double interruptCost @unit(s) = default(0s); // CPU time for each interrupt
        double collectiveCost @unit(s) = default(0s); // CPU time for each call of a collective, besides its messages
        double reduceByteCost @unit(s) = default(0s); // CPU time for each byte that a collective reduces
        double busSetupTime @unit(s) = default(0s); // bus time of each transaction, besides its bytes
        double busByteTime @unit(s) = default(0s); // bus time for each byte; 7.5ns is 133 MB/s
}
