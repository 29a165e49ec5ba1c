#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/apps/collectives/Phases.h"

namespace cowsim::collectives {
namespace {

/// In each round, every rank that has the vector sends it to one that has not.
void bcastBinomial(Round& round)
{
    if (const auto step = round.within(doublingsTo(round.ranks))) {
        const int distance = 1 << *step;
        if (round.rank < distance && round.rank + distance < round.ranks)
            round.send(round.rank + distance, whole);
        else if (round.rank >= distance && round.rank < 2 * distance)
            round.receive(round.rank - distance, whole);
    }
}
COWSIM_COLLECTIVE("bcast", "binomial", bcastBinomial);

/// The same tree, but a rank sends to all its children at once. They share its link, so the child with the
/// largest subtree has the vector only when all have it; posting that send last has the same effect.
void bcastBinomialAtOnce(Round& round)
{
    const int nearest = 1 << doublingsTo(round.rank + 1);
    if (round.rank > 0 && round.within(1))
        round.receive(round.rank - nearest / 2, whole);
    if (round.within(1))
        for (int distance = 1 << doublingsTo(round.ranks); distance >= nearest; distance /= 2)
            if (round.rank + distance < round.ranks)
                round.send(round.rank + distance, whole);
}
COWSIM_COLLECTIVE("bcast", "binomial-at-once", bcastBinomialAtOnce);

void bcastBinary(Round& round)
{
    if (round.rank > 0 && round.within(1))
        round.receive((round.rank - 1) / 2, whole);
    if (round.within(1))
        for (const int child : {2 * round.rank + 1, 2 * round.rank + 2})
            if (child < round.ranks)
                round.send(child, whole);
}
COWSIM_COLLECTIVE("bcast", "binary", bcastBinary);

void bcastScatterAllgather(Round& round)
{
    binomialScatter(round);
    ringOfCopies(round);
}
COWSIM_COLLECTIVE("bcast", "scatter-allgather", bcastScatterAllgather);

} // namespace
} // namespace cowsim::collectives
