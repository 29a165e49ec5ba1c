#include "cowsim/apps/collectives/Algorithm.h"

namespace cowsim::collectives {
namespace {

// Block d of a rank starts as its data for the rank d ahead, and ends as the data from the rank d behind.

void exchangeAt(Round& round, int distance)
{
    round.send(round.after(distance), round.blocks(distance));
    round.receive(round.after(-distance), round.blocks(distance));
}

void alltoallLinear(Round& round)
{
    if (round.within(1))
        for (int distance = 1; distance < round.ranks; ++distance)
            exchangeAt(round, distance);
}
COWSIM_COLLECTIVE("alltoall", "linear", alltoallLinear);

void alltoallPairwise(Round& round)
{
    if (const auto step = round.within(round.ranks - 1))
        exchangeAt(round, *step + 1);
}
COWSIM_COLLECTIVE("alltoall", "pairwise", alltoallPairwise);

/// A block covers its distance one bit at a time.
void alltoallBruck(Round& round)
{
    if (const auto step = round.within(doublingsTo(round.ranks))) {
        const int distance = 1 << *step;
        const Part moving{0, round.ranks, round.ranks, distance};
        round.send(round.after(distance), moving);
        round.receive(round.after(-distance), moving);
    }
}
COWSIM_COLLECTIVE("alltoall", "bruck", alltoallBruck);

// Where blocks differ, only its two ends know the size of one, so it must go directly.
constexpr auto alltoallvLinear = alltoallLinear;
constexpr auto alltoallvPairwise = alltoallPairwise;
COWSIM_COLLECTIVE("alltoallv", "linear", alltoallvLinear);
COWSIM_COLLECTIVE("alltoallv", "pairwise", alltoallvPairwise);

} // namespace
} // namespace cowsim::collectives
