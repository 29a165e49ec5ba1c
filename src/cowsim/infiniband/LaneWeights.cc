#include "cowsim/infiniband/LaneWeights.h"

#include "cowsim/kernel/Words.h"
#include "cowsim/net/Route.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace cowsim::infiniband {
namespace {

constexpr std::int32_t bytesPerWeight = 64;
constexpr std::int64_t bytesPerLimit = 4096;
constexpr int heaviestWeight = 255;
constexpr std::size_t mostEntries = 64;

/// An entry sends until its weight is used up, or its lane has nothing to send. A packet that has any
/// weight left is sent whole.
int serve(const LaneWeights::Table& table, LaneWeights::Turn& turn, const std::int32_t* wireBytes)
{
    for (std::size_t skipped = 0; skipped < table.size(); ++skipped) {
        const std::size_t entry = (turn.entry + skipped) % table.size();
        const auto [lane, weight] = table[entry];
        if (wireBytes[lane] == 0)
            continue;
        const std::int32_t used =
            (skipped == 0 ? turn.used : 0) + (wireBytes[lane] + bytesPerWeight - 1) / bytesPerWeight;
        turn =
            used < weight ? LaneWeights::Turn{entry, used} : LaneWeights::Turn{(entry + 1) % table.size(), 0};
        return lane;
    }
    return -1;
}

} // namespace

LaneWeights::Table LaneWeights::parse(std::string_view text)
{
    Table table;
    for (const std::string_view word : splitWords(text, ", \t")) {
        const std::size_t colon = std::min(word.find(':'), word.size());
        const std::int64_t lane = parseInteger(word.substr(0, colon)).value_or(-1);
        const std::int64_t weight = parseInteger(word.substr(std::min(colon + 1, word.size()))).value_or(-1);
        if (lane < 0 || lane >= maxLanes || weight < 0 || weight > heaviestWeight)
            throw std::invalid_argument("has '" + std::string(word) +
                                        "', which is not LANE:WEIGHT with a lane from 0 to 14 and a weight "
                                        "from 0 to 255");
        if (weight > 0)
            table.push_back({static_cast<int>(lane), static_cast<std::int32_t>(weight)});
    }
    if (table.size() > mostEntries)
        throw std::invalid_argument("has more than the limit of 64 entries");
    return table;
}

LaneWeights::LaneWeights(Table itsHigh, Table itsLow, int itsHighLimit)
    : high(std::move(itsHigh)), low(std::move(itsLow)), highLimit(itsHighLimit)
{
}

bool LaneWeights::serves(int lane) const
{
    const auto names = [lane](const Entry& entry) { return entry.lane == lane; };
    return std::any_of(high.begin(), high.end(), names) || std::any_of(low.begin(), low.end(), names);
}

int LaneWeights::choose(State& state, const std::int32_t* wireBytes) const
{
    const bool lowIsDue =
        highLimit != noLimit && state.highBytes >= std::max<std::int64_t>(1, highLimit * bytesPerLimit);
    for (const bool fromLow : {lowIsDue, !lowIsDue}) {
        const int lane = fromLow ? serve(low, state.low, wireBytes) : serve(high, state.high, wireBytes);
        if (lane >= 0) {
            state.highBytes = fromLow ? 0 : state.highBytes + wireBytes[lane];
            return lane;
        }
    }
    return -1;
}

} // namespace cowsim::infiniband
