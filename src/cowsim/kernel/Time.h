#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace cowsim {

/// Simulated time, counted in the `cycle` of the nearest enclosing module that has one (else 1 ps).
using Cycles = std::int64_t;
using Picoseconds = std::int64_t;

constexpr Cycles never = std::numeric_limits<Cycles>::max();

inline Picoseconds toPicoseconds(double seconds)
{
    return std::llround(seconds * 1e12);
}

/// Whole cycles that cover a duration.
inline Cycles roundUpToCycles(Picoseconds duration, Picoseconds cycle)
{
    return (duration + cycle - 1) / cycle;
}

} // namespace cowsim
