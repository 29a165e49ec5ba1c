#include "cowsim/apps/collectives/Phases.h"

#include <algorithm>

namespace cowsim::collectives {

void ringOfCopies(Round& round)
{
    if (const auto step = round.within(round.ranks - 1)) {
        round.send(round.after(1), round.blocks(round.after(-*step)));
        round.receive(round.after(-1), round.blocks(round.after(-*step - 1)));
    }
}

void ringOfSums(Round& round)
{
    if (const auto step = round.within(round.ranks - 1)) {
        round.send(round.after(1), round.blocks(round.after(-*step - 1)));
        round.reduce(round.after(-1), round.blocks(round.after(-*step - 2)));
    }
}

void binomialScatter(Round& round)
{
    const int levels = doublingsTo(round.ranks);
    if (const auto step = round.within(levels)) {
        const int distance = 1 << (levels - 1 - *step);
        const auto subtree = [&](int top) {
            return round.blocks(top, std::min(distance, round.ranks - top));
        };
        if (round.rank % (2 * distance) == distance)
            round.receive(round.rank - distance, subtree(round.rank));
        else if (round.rank % (2 * distance) == 0 && round.rank + distance < round.ranks)
            round.send(round.rank + distance, subtree(round.rank + distance));
    }
}

Hypercube::Hypercube(Round& itsRound, Shares itsShares)
    : round(itsRound), shares(itsShares), dimensions(doublingsTo(round.ranks + 1) - 1),
      couples(round.ranks - (1 << dimensions)), member(inCouple() ? round.rank / 2 : round.rank - couples)
{
}

Part Hypercube::sharesAround(int one, int count) const
{
    const int first = one & ~(count - 1);
    if (shares == Shares::Even)
        return {first, count, 1 << dimensions};
    return round.blocks(rankOf(first), rankOf(first + count) - rankOf(first));
}

void Hypercube::foldSums()
{
    if (!inCouple() || !round.within(1))
        return;
    if (isMember())
        round.reduce(round.rank + 1, whole);
    else
        round.send(round.rank - 1, whole);
}

void Hypercube::foldBlocks()
{
    if (!inCouple() || !round.within(1))
        return;
    if (isMember())
        round.receive(round.rank + 1, round.blocks(round.rank + 1));
    else
        round.send(round.rank - 1, round.blocks(round.rank));
}

void Hypercube::unfoldWhole()
{
    if (!inCouple() || !round.within(1))
        return;
    if (isMember())
        round.send(round.rank + 1, whole);
    else
        round.receive(round.rank - 1, whole);
}

void Hypercube::unfoldBlocks()
{
    if (!inCouple() || !round.within(1))
        return;
    if (isMember())
        round.send(round.rank + 1, round.blocks(round.rank + 1));
    else
        round.receive(round.rank - 1, round.blocks(round.rank));
}

void Hypercube::exchangeSums()
{
    if (const auto step = withinDimensions()) {
        const int partner = rankOf(member ^ (1 << *step));
        round.send(partner, whole);
        round.reduce(partner, whole);
    }
}

void Hypercube::halve()
{
    if (const auto step = withinDimensions()) {
        const int distance = 1 << (dimensions - 1 - *step);
        const int partner = member ^ distance;
        round.send(rankOf(partner), sharesAround(partner, distance));
        round.reduce(rankOf(partner), sharesAround(member, distance));
    }
}

void Hypercube::redouble()
{
    if (const auto step = withinDimensions()) {
        const int distance = 1 << *step;
        const int partner = member ^ distance;
        round.send(rankOf(partner), sharesAround(member, distance));
        round.receive(rankOf(partner), sharesAround(partner, distance));
    }
}

void Hypercube::gather()
{
    if (const auto step = withinDimensions()) {
        const int distance = 1 << *step;
        const int partner = member ^ distance;
        if (member % (2 * distance) == distance)
            round.send(rankOf(partner), sharesAround(member, distance));
        else if (member % (2 * distance) == 0)
            round.receive(rankOf(partner), sharesAround(partner, distance));
    }
}

} // namespace cowsim::collectives
