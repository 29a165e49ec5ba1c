#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include <vector>

namespace cowsim::embedded {

/// Counts values in at most 100 equal bins, whose width is a power of two and doubles as the range grows.
class Histogram {
public:
    void add(double value)
    {
        if (std::isinf(value)) {
            ++(value < 0 ? under : over);
            return;
        }
        allWhole = allWhole && value == std::floor(value);
        // Past this, a double no longer tells a bin from its neighbour.
        while (std::abs(value) > 0x1p40 * width)
            widen();
        ++counts[std::floor(value / width)];
        while (counts.rbegin()->first - counts.begin()->first >= mostBins)
            widen();
    }

    /// Each bin's lower edge and count, from the bin of -infinity to that above the last edge.
    std::vector<std::pair<double, std::int64_t>> bins() const
    {
        Histogram shown = *this;
        while (allWhole && shown.width < 1)
            shown.widen();
        std::vector<std::pair<double, std::int64_t>> all{{-std::numeric_limits<double>::infinity(), under}};
        const double first = counts.empty() ? 0 : shown.counts.begin()->first;
        const int size = counts.empty() ? 1 : static_cast<int>(shown.counts.rbegin()->first - first) + 1;
        for (int bin = 0; bin <= size; ++bin)
            all.emplace_back((first + bin) * shown.width, bin < size ? shown.counts[first + bin] : over);
        return all;
    }

private:
    static constexpr double mostBins = 100;

    void widen()
    {
        std::map<double, std::int64_t> joined;
        for (const auto& [bin, count] : counts)
            joined[std::floor(bin / 2)] += count;
        counts = std::move(joined);
        width *= 2;
    }

    std::map<double, std::int64_t> counts; ///< by the lower edge, in widths
    double width = 0x1p-60;
    bool allWhole = true;
    std::int64_t under = 0;
    std::int64_t over = 0;
};

} // namespace cowsim::embedded
