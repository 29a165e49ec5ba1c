#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace cowsim {

/// What the embedded kernel's scalar statistics are computed from.
struct Summary {
    /// `value` is a number.
    void add(double value)
    {
        ++count;
        last = value;
        sum += value;
        squares += value * value;
        least = std::min(least, value);
        most = std::max(most, value);
    }

    std::int64_t count = 0;
    double last = 0;
    double sum = 0;
    double squares = 0;
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();
};

} // namespace cowsim
