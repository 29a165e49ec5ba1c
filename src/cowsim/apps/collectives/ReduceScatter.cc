#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/apps/collectives/Phases.h"

namespace cowsim::collectives {
namespace {

COWSIM_COLLECTIVE("reduce-scatter", "ring", ringOfSums);

void reduceScatterRecursiveHalving(Round& round)
{
    Hypercube cube(round, Hypercube::Shares::Blocks);
    cube.foldSums();
    cube.halve();
    cube.unfoldBlocks();
}
COWSIM_COLLECTIVE("reduce-scatter", "recursive-halving", reduceScatterRecursiveHalving);

} // namespace
} // namespace cowsim::collectives
