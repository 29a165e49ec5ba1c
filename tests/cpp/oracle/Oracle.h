#pragma once

#include "oracle/Scenario.h"

#include <cstdint>
#include <vector>

namespace oracle {

struct PortCounts {
    std::int64_t flitsSent = 0;
    std::int64_t cyclesStopped = 0;
    int peakFill = 0;
};

struct Result {
    std::vector<PacketTimes> packets;
    std::vector<Cycle> tailLeftSource;
    std::vector<std::vector<PortCounts>> ports; ///< by node and port
    bool deadlocked = false;
    Cycle lastCycle = 0;
    std::int64_t flitsInjected = 0;
    std::int64_t flitsStripped = 0;
    std::int64_t flitsDelivered = 0;
    std::int64_t overflows = 0;
};

/// The rules of docs/model.md, one flit and one cycle at a time. Slow on purpose: it shares no logic
/// with the model, and predicts nothing.
Result simulate(const Scenario& scenario);
/// Likewise for docs/infiniband.md, one picosecond at a time. `flitsSent` counts picoseconds.
Result simulateInfiniband(const Scenario& scenario);

} // namespace oracle
