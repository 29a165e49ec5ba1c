#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/apps/collectives/Phases.h"

namespace cowsim::collectives {
namespace {

/// The root takes one vector after another.
void reduceLinear(Round& round)
{
    if (round.rank > 0) {
        if (round.within(1))
            round.send(0, whole);
    } else if (const auto step = round.within(round.ranks - 1))
        round.reduce(*step + 1, whole);
}
COWSIM_COLLECTIVE("reduce", "linear", reduceLinear);

void reduceBinomial(Round& round)
{
    if (const auto step = round.within(doublingsTo(round.ranks))) {
        const int distance = 1 << *step;
        if (round.rank % (2 * distance) == distance)
            round.send(round.rank - distance, whole);
        else if (round.rank % (2 * distance) == 0 && round.rank + distance < round.ranks)
            round.reduce(round.rank + distance, whole);
    }
}
COWSIM_COLLECTIVE("reduce", "binomial", reduceBinomial);

void reduceRabenseifner(Round& round)
{
    Hypercube cube(round);
    cube.foldSums();
    cube.halve();
    cube.gather();
}
COWSIM_COLLECTIVE("reduce", "rabenseifner", reduceRabenseifner);

} // namespace
} // namespace cowsim::collectives
