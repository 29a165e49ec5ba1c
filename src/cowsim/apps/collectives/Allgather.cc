#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/apps/collectives/Phases.h"

#include <algorithm>

namespace cowsim::collectives {
namespace {

COWSIM_COLLECTIVE("allgather", "ring", ringOfCopies);

void allgatherRecursiveDoubling(Round& round)
{
    Hypercube cube(round, Hypercube::Shares::Blocks);
    cube.foldBlocks();
    cube.redouble();
    cube.unfoldWhole();
}
COWSIM_COLLECTIVE("allgather", "recursive-doubling", allgatherRecursiveDoubling);

/// A rank has the blocks from its own on, and doubles their number from the rank that has the next ones.
void allgatherBruck(Round& round)
{
    if (const auto step = round.within(doublingsTo(round.ranks))) {
        const int distance = 1 << *step;
        const int count = std::min(distance, round.ranks - distance);
        round.send(round.after(-distance), round.blocks(round.rank, count));
        round.receive(round.after(distance), round.blocks(round.after(distance), count));
    }
}
COWSIM_COLLECTIVE("allgather", "bruck", allgatherBruck);

} // namespace
} // namespace cowsim::collectives
