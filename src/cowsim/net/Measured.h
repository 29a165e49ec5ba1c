#pragma once

#include "cowsim/kernel/Time.h"

#include <cstdint>
#include <optional>

namespace cowsim {

/// One port of a switch or NIC at the end of a cycle. The two times are totals since the run began.
struct PortReading {
    Cycles sending = 0;           ///< in which data left by this port
    Cycles stopped = 0;           ///< in which the far end held it back: STOP, PAUSE or no credits
    std::int64_t bufferBytes = 0; ///< waiting in this port's buffer now
};

/// A component whose statistics cover the monitor's window, so that all share one warm-up. Both calls
/// come at the end of a cycle, at most once a run; a window without warm-up opens after cycle -1.
class Measured {
public:
    virtual ~Measured() = default;

    virtual void openWindow(Cycles now) = 0;
    virtual void closeWindow(Cycles now) = 0;

    /// For the monitor's vectors over time. Switches and NICs answer for each port that has a cable.
    virtual std::optional<PortReading> readPort(int /*port*/, Cycles /*now*/) const { return std::nullopt; }
};

} // namespace cowsim
