#pragma once

#include "cowsim/apps/collectives/Round.h"

namespace cowsim::collectives {

/// Each rank passes the block that it got last to the next, until all have all.
void ringOfCopies(Round& round);
/// Each block goes once round the ring, collecting every rank's share, and ends at its owner.
void ringOfSums(Round& round);
/// The root's blocks go down a binomial tree, each rank taking those of its subtree.
void binomialScatter(Round& round);

/// The largest power of two of the ranks, for algorithms that pair ranks by the bits of their numbers. The
/// first ranks form couples, in which the even one is the member and stands in for the odd one.
class Hypercube {
public:
    /// What the vector is shared out by: evenly among the members, or by the blocks of their ranks.
    enum class Shares : std::uint8_t { Even, Blocks };

    explicit Hypercube(Round& itsRound, Shares itsShares = Shares::Even);

    /// The odd rank of a couple hands over its vector to be reduced, or its block.
    void foldSums();
    void foldBlocks();
    /// The odd rank of a couple gets the whole result, or its block of it.
    void unfoldWhole();
    void unfoldBlocks();

    /// Members exchange and reduce the whole vector, at doubling distances.
    void exchangeSums();
    /// Members give away half of what is left, until each has the sum of its own share.
    void halve();
    /// Members exchange all the shares that they have, at doubling distances.
    void redouble();
    /// The shares go up a binomial tree to the root.
    void gather();

private:
    bool inCouple() const { return round.rank < 2 * couples; }
    bool isMember() const { return !inCouple() || round.rank % 2 == 0; }
    int rankOf(int other) const { return other < couples ? 2 * other : other + couples; }
    /// The shares of the aligned group of `count` members that holds `one`.
    Part sharesAround(int one, int count) const;
    std::optional<int> withinDimensions() { return round.within(isMember() ? dimensions : 0); }

    Round& round;
    Shares shares;
    int dimensions;
    int couples;
    int member;
};

} // namespace cowsim::collectives
