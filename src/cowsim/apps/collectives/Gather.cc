#include "cowsim/apps/collectives/Algorithm.h"

#include <algorithm>

namespace cowsim::collectives {
namespace {

void gatherLinear(Round& round)
{
    if (!round.within(1))
        return;
    if (round.rank > 0)
        round.send(0, round.blocks(round.rank));
    else
        for (int source = 1; source < round.ranks; ++source)
            round.receive(source, round.blocks(source));
}
COWSIM_COLLECTIVE("gather", "linear", gatherLinear);

constexpr auto gathervLinear = gatherLinear;
COWSIM_COLLECTIVE("gatherv", "linear", gathervLinear);

void gatherBinomial(Round& round)
{
    if (const auto step = round.within(doublingsTo(round.ranks))) {
        const int distance = 1 << *step;
        const auto subtree = [&](int top) {
            return round.blocks(top, std::min(distance, round.ranks - top));
        };
        if (round.rank % (2 * distance) == distance)
            round.send(round.rank - distance, subtree(round.rank));
        else if (round.rank % (2 * distance) == 0 && round.rank + distance < round.ranks)
            round.receive(round.rank + distance, subtree(round.rank + distance));
    }
}
COWSIM_COLLECTIVE("gather", "binomial", gatherBinomial);

} // namespace
} // namespace cowsim::collectives
