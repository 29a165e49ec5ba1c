#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/apps/collectives/Phases.h"

namespace cowsim::collectives {
namespace {

void scatterLinear(Round& round)
{
    if (!round.within(1))
        return;
    if (round.rank > 0)
        round.receive(0, round.blocks(round.rank));
    else
        for (int destination = 1; destination < round.ranks; ++destination)
            round.send(destination, round.blocks(destination));
}
COWSIM_COLLECTIVE("scatter", "linear", scatterLinear);

constexpr auto scattervLinear = scatterLinear;
COWSIM_COLLECTIVE("scatterv", "linear", scattervLinear);

COWSIM_COLLECTIVE("scatter", "binomial", binomialScatter);

} // namespace
} // namespace cowsim::collectives
