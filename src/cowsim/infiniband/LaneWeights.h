#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cowsim::infiniband {

/// Weighted arbitration between the lanes of an output, by InfiniBand's two tables.
class LaneWeights {
public:
    struct Entry {
        int lane;
        std::int32_t weight; ///< in units of 64 bytes
    };
    using Table = std::vector<Entry>;

    /// An output's place in one table.
    struct Turn {
        std::size_t entry = 0;
        std::int32_t used = 0; ///< of that entry's weight
    };

    /// What one output remembers.
    struct State {
        Turn high;
        Turn low;
        std::int64_t highBytes = 0; ///< sent since the low table's last packet
    };

    static constexpr int noLimit = 255;

    /// "0:4,1:8" gives lane 0 a weight of 4. Throws std::invalid_argument with the cause.
    static Table parse(std::string_view text);

    LaneWeights(Table itsHigh, Table itsLow, int itsHighLimit);

    bool serves(int lane) const;
    /// Picks among the lanes for which `wireBytes`, the size of the lane's candidate, is not 0, and counts
    /// that packet as sent. -1 if there is none.
    int choose(State& state, const std::int32_t* wireBytes) const;

private:
    Table high;
    Table low;
    int highLimit;
};

} // namespace cowsim::infiniband
