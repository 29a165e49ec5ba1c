#pragma once

#include "cowsim/kernel/Time.h"

#include <cstdint>

namespace cowsim {

constexpr std::int64_t largestMessage = std::int64_t{1} << 30U;

/// A message from one process to another, on any host.
struct Envelope {
    int source = 0; ///< filled in by the transport
    int destination = 0;
    int process = 0;         ///< the sender's number on its host, which is also the core that it runs on
    std::int64_t bytes = 0;  ///< may be 0
    std::int64_t tag = 0;    ///< the application's own
    int toProcess = -1;      ///< -1 for the process with the sender's number
    std::uint64_t token = 0; ///< the application's own too

    // Filled in on a fabric, by the time of delivery.
    Picoseconds wire = 0;       ///< what its packets would take in an empty network
    Picoseconds contention = 0; ///< what they waited for links

    int receiver() const { return toProcess < 0 ? process : toProcess; }
};

} // namespace cowsim
