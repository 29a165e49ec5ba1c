#pragma once

#include "oracle/Scenario.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace property {

struct ModelOptions {
    std::optional<std::uint64_t> tieSeed;
    int deadlockCheckInterval = 1000;
    bool observeInjection = false;
    bool countGrants = false; ///< with an arbiter that hears of each
    bool sendEveryCredit = false;
    bool awaitSilence = false; ///< run on after the last delivery, until no event is left
};

struct ModelResult {
    std::vector<oracle::PacketTimes> packets;                ///< of those delivered
    std::vector<std::vector<oracle::Cycle>> injectionDelays; ///< by host, as told to the selector
    std::map<std::string, double> scalars;                   ///< by "module name"
    bool deadlocked = false;
    std::string report;
    std::int64_t grants = 0;
    std::int64_t missingCredits = 0; ///< at the end, on all lanes of InfiniBand
};

/// Runs the real switches, NICs, firmware and monitor on the embedded kernel.
ModelResult runModel(const oracle::Scenario& scenario, const ModelOptions& options);

} // namespace property
