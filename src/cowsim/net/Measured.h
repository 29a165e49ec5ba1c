#pragma once

#include "cowsim/kernel/Time.h"

namespace cowsim {

/// A component whose statistics cover the monitor's window, so that all share one warm-up. Both calls
/// come at the end of a cycle, at most once a run; a window without warm-up opens after cycle -1.
class Measured {
public:
    virtual ~Measured() = default;

    virtual void openWindow(Cycles now) = 0;
    virtual void closeWindow(Cycles now) = 0;
};

} // namespace cowsim
