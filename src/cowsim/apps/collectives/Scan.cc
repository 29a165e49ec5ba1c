#include "cowsim/apps/collectives/Algorithm.h"

namespace cowsim::collectives {
namespace {

/// After each round a rank has the sum of twice as many ranks up to itself.
void scanRecursiveDoubling(Round& round)
{
    if (const auto step = round.within(doublingsTo(round.ranks))) {
        const int distance = 1 << *step;
        if (round.rank + distance < round.ranks)
            round.send(round.rank + distance, whole);
        if (round.rank >= distance)
            round.reduce(round.rank - distance, whole);
    }
}
COWSIM_COLLECTIVE("scan", "recursive-doubling", scanRecursiveDoubling);

} // namespace
} // namespace cowsim::collectives
