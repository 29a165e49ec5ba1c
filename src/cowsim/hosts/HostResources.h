#pragma once

#include "cowsim/hosts/HostPart.h"
#include "cowsim/hosts/Server.h"

#include <vector>

namespace cowsim {

/// The cores and the I/O bus of a host, which all its stacks and NICs contend for.
///
/// Each method reserves work that may start at `from` (or now, if that is later) and returns when it ends.
/// Times are picoseconds of simulated time, whatever the cycle. Nothing is scheduled, so any module may
/// call, from Stage::Discover on, and set its own timer. Steps on one core chain:
/// `copy(receivePacket(interrupt(now)), bytes)`. Reserving far ahead holds up later callers, so go from the
/// bus to a core, or from one packet to the next, in a new event. Core numbers wrap around.
class HostResources : public HostPart {
public:
    void initialize(Stage stage) override;
    void finish() override;

    /// An application's call to send, or to receive, one message.
    Picoseconds call(Picoseconds from, int core = 0) { return work(from, core, Cause::Call, callCost); }
    Picoseconds sendPacket(Picoseconds from, int core = 0)
    {
        return work(from, core, Cause::Protocol, sendPacketCost);
    }
    Picoseconds receivePacket(Picoseconds from, int core = 0)
    {
        return work(from, core, Cause::Protocol, receivePacketCost);
    }
    Picoseconds copy(Picoseconds from, std::int64_t bytes, int core = 0)
    {
        return work(from, core, Cause::Copy, timeFor(bytes, copyByteCost));
    }
    Picoseconds interrupt(Picoseconds from, int core = 0)
    {
        return work(from, core, Cause::Interrupt, interruptCost);
    }
    Picoseconds work(Picoseconds from, int core, Cause cause, Picoseconds duration);
    /// One transaction on the bus, in either direction.
    Picoseconds transfer(Picoseconds from, std::int64_t bytes);

    /// When a core has done all that it has taken on.
    Picoseconds freeAt(int core) { return coreAt(core).server.freeAt(); }
    /// For a computation, which gives way to all other work: how much of that the core has done so far.
    Picoseconds workDone(int core) { return coreAt(core).server.workedBy(now()); }
    void computed(int core, Picoseconds span) { coreAt(core).server.fillGaps(now(), Cause::Compute, span); }
    int coreCount() const { return static_cast<int>(cores.size()); }

    /// What a collective costs a rank's core: for each call, and to reduce so many bytes.
    Picoseconds collectiveTime() const { return collectiveCost; }
    Picoseconds reduceTime(std::int64_t bytes) const { return timeFor(bytes, reduceByteCost); }

    /// The core polls whenever it has nothing else to do.
    void spin(int core) { coreAt(core).spins = true; }

private:
    struct Core {
        Server server;
        bool spins = false;
    };

    Core& coreAt(int core) { return cores[static_cast<std::size_t>(core) % cores.size()]; }

    Picoseconds callCost = 0;
    Picoseconds sendPacketCost = 0;
    Picoseconds receivePacketCost = 0;
    double copyByteCost = 0;
    Picoseconds interruptCost = 0;
    Picoseconds collectiveCost = 0;
    double reduceByteCost = 0;
    Picoseconds busSetupTime = 0;
    double busByteTime = 0;
    Picoseconds windowStart = 0;
    std::vector<Core> cores;
    Server bus;
};

} // namespace cowsim
