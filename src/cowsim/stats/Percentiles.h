#pragma once

#include "cowsim/kernel/Time.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace cowsim {

/// Percentiles of durations in bounded memory: exact under 4,096 cycles, and within 0.025% above.
class Percentiles {
public:
    void add(Cycles value)
    {
        const int dropped = value < 2 * binsPerOctave ? 0 : 64 - __builtin_clzll(value) - exactBits;
        const auto bin = static_cast<std::size_t>(dropped * binsPerOctave + (value >> dropped));
        if (bin >= counts.size())
            counts.resize(bin + binsPerOctave);
        ++counts[bin];
        ++total;
    }

    /// The least value that `percent` of all are at or under.
    double at(int percent) const
    {
        std::int64_t wanted = (total * percent + 99) / 100;
        for (std::size_t bin = 0; bin < counts.size(); ++bin) {
            wanted -= counts[bin];
            if (wanted <= 0)
                return middleOf(static_cast<Cycles>(bin));
        }
        return std::numeric_limits<double>::quiet_NaN();
    }

private:
    static constexpr int exactBits = 12;
    static constexpr Cycles binsPerOctave = Cycles{1} << (exactBits - 1);

    static double middleOf(Cycles bin)
    {
        const Cycles dropped = bin < 2 * binsPerOctave ? 0 : bin / binsPerOctave - 1;
        const double width = std::ldexp(1, static_cast<int>(dropped));
        return static_cast<double>(bin - dropped * binsPerOctave) * width + (width - 1) / 2;
    }

    std::vector<std::int64_t> counts;
    std::int64_t total = 0;
};

} // namespace cowsim
