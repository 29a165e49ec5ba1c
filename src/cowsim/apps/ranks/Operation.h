#pragma once

#include "cowsim/kernel/Time.h"

#include <cstdint>

namespace cowsim::ranks {

constexpr int mostRanks = 1 << 22;
constexpr std::int64_t mostBytes = std::int64_t{1} << 40U;
constexpr Picoseconds longestComputation = 1'000'000'000'000'000'000;
constexpr int anySource = -1;
constexpr int anyTag = -1;

/// What a receive is matched by. `peer` is the other end: the source, for a message that has arrived.
struct Address {
    std::int32_t peer = 0;
    std::int32_t tag = 0;
    /// Twice the number of the group (MPI's communicator), plus one inside a collective.
    std::int32_t context = 0;

    bool inCollective() const { return context % 2 == 1; }
};

/// One step of a rank, ready to run.
struct Operation {
    enum class Kind : std::uint8_t {
        Send,
        Receive,
        Compute,
        Reduce,
        EnterCollective,
    };

    std::int64_t amount = 0; ///< picoseconds to compute, else bytes
    std::uint32_t id = 0;    ///< the program's own
    Address address;
    Kind kind = Kind::Compute;
    std::uint8_t cpu = 0;
    std::uint8_t nic = 0;
};

/// A time, and how the longest chain of dependencies that leads to it was spent. The rest is host overhead.
/// Each event hands its Moment on to what it enables, so the critical path needs no history.
struct Moment {
    Picoseconds time = 0;
    Picoseconds computing = 0;
    Picoseconds wire = 0;
    Picoseconds contention = 0;

    Picoseconds overhead() const { return time - computing - wire - contention; }

    Moment afterOverhead(Picoseconds span) const { return {time + span, computing, wire, contention}; }
    Moment afterComputing(Picoseconds span) const
    {
        return {time + span, computing + span, wire, contention};
    }
    Moment afterWire(Picoseconds span) const { return {time + span, computing, wire + span, contention}; }
    Moment afterContention(Picoseconds span) const
    {
        return {time + span, computing, wire, contention + span};
    }
    /// What is missing up to a later time counts as host overhead.
    Moment paddedTo(Picoseconds end) const { return afterOverhead(end - time); }
};

/// The first of equals.
inline const Moment& later(const Moment& first, const Moment& second)
{
    return second.time > first.time ? second : first;
}

} // namespace cowsim::ranks
