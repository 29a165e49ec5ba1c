#include "cowsim/apps/collectives/Algorithm.h"

#include <algorithm>
#include <gtest/gtest.h>

namespace cowsim::collectives {
namespace {

/// An element says whose data it holds: one origin, or several once reduced. Empty is garbage.
struct Element {
    std::uint64_t origins = 0; ///< a bit for each
    int count = 0;             ///< which shows one that was added twice
    int destination = 0;       ///< in an alltoall

    bool operator==(const Element& other) const
    {
        return origins == other.origins && count == other.count && destination == other.destination;
    }
};
using Vector = std::vector<Element>;

/// Runs an algorithm on real vectors, with sends that end only when they are received.
class Execution {
public:
    Execution(const Algorithm& itsAlgorithm, int itsRanks)
        : ranks(itsRanks), length(ranks << (doublingsTo(ranks + 1) - 1)), data(ranks, Vector(length)),
          algorithm(itsAlgorithm), nextRound(ranks), open(ranks), outgoing(ranks), ended(ranks)
    {
    }

    int blockOf(int element) const { return element / (length / ranks); }

    void run()
    {
        for (bool moved = true; moved;) {
            moved = false;
            for (int rank = 0; rank < ranks; ++rank)
                moved = step(rank) || moved;
        }
        EXPECT_EQ(ended, std::vector<bool>(ranks, true)) << "ranks wait for ever";
    }

    const int ranks;
    const int length;
    std::vector<Vector> data;

private:
    std::vector<int> elementsOf(const Part& part) const
    {
        std::vector<int> elements;
        const int size = length / part.pieces;
        for (int place = 0; place < part.count; ++place)
            if (const int piece = (part.first + place) % part.pieces; (piece & part.bit) == part.bit)
                for (int element = 0; element < size; ++element)
                    elements.push_back(piece * size + element);
        EXPECT_EQ((Layout{length, {}}.bytesOf(part)), static_cast<std::int64_t>(elements.size()));
        return elements;
    }

    bool step(int rank)
    {
        if (ended[rank])
            return false;
        if (open[rank].empty()) {
            Round round(rank, ranks, nextRound[rank]++, open[rank]);
            algorithm.fill(round);
            ended[rank] = !round.exists();
            outgoing[rank] = data[rank];
            return true;
        }
        for (auto receive = open[rank].begin(); receive != open[rank].end(); ++receive) {
            if (receive->kind == Transfer::Kind::Send)
                continue;
            std::vector<Transfer>& theirs = open.at(receive->peer);
            const auto send = std::find_if(theirs.begin(), theirs.end(), [&](const Transfer& each) {
                return each.kind == Transfer::Kind::Send && each.peer == rank;
            });
            if (send == theirs.end())
                continue;
            EXPECT_EQ(elementsOf(send->part), elementsOf(receive->part));
            for (const int element : elementsOf(receive->part)) {
                const Element& arriving = outgoing[receive->peer][element];
                Element& own = data[rank][element];
                own = receive->kind == Transfer::Kind::Receive
                          ? arriving
                          : Element{own.origins | arriving.origins, own.count + arriving.count};
            }
            theirs.erase(send);
            open[rank].erase(receive);
            return true;
        }
        return false;
    }

    const Algorithm& algorithm;
    std::vector<int> nextRound;
    std::vector<std::vector<Transfer>> open;
    std::vector<Vector> outgoing;
    std::vector<bool> ended;
};

Element upTo(int ranks)
{
    return {(std::uint64_t{1} << ranks) - 1, ranks};
}

Element from(int origin, int destination = 0)
{
    return {std::uint64_t{1} << origin, 1, destination};
}

/// What a block of a rank holds before, and must hold after; nothing where MPI promises nothing.
std::pair<Element, std::optional<Element>> contract(std::string_view collective, int rank, int block,
                                                    int ranks)
{
    if (collective.back() == 'v')
        collective.remove_suffix(1);
    const auto onlyIf = [](bool holds, const Element& value) {
        return holds ? std::optional(value) : std::nullopt;
    };
    const Element own = rank == block ? from(block) : Element{};
    const Element atRoot = rank == 0 ? from(block) : Element{};
    if (collective == "bcast")
        return {atRoot, from(block)};
    if (collective == "scatter")
        return {atRoot, onlyIf(rank == block, from(block))};
    if (collective == "gather")
        return {own, onlyIf(rank == 0, from(block))};
    if (collective == "allgather")
        return {own, from(block)};
    if (collective == "reduce")
        return {from(rank), onlyIf(rank == 0, upTo(ranks))};
    if (collective == "allreduce")
        return {from(rank), upTo(ranks)};
    if (collective == "reduce-scatter")
        return {from(rank), onlyIf(rank == block, upTo(ranks))};
    if (collective == "scan")
        return {from(rank), upTo(rank + 1)};
    EXPECT_EQ(collective, "alltoall");
    return {from(rank, (rank + block) % ranks), from((rank - block + ranks) % ranks, rank)};
}

TEST(Collectives, EveryAlgorithmDeliversTheRightDataToEveryRank)
{
    ASSERT_GE(algorithms().size(), 22U);
    for (const Algorithm& algorithm : algorithms()) {
        for (int ranks = 1; ranks <= 33 && algorithm.collective != "barrier"; ++ranks) {
            SCOPED_TRACE(algorithm.collective + ":" + algorithm.name + " on " + std::to_string(ranks));
            Execution execution(algorithm, ranks);
            for (int rank = 0; rank < ranks; ++rank)
                for (int element = 0; element < execution.length; ++element)
                    execution.data[rank][element] =
                        contract(algorithm.collective, rank, execution.blockOf(element), ranks).first;
            execution.run();
            for (int rank = 0; rank < ranks; ++rank)
                for (int element = 0; element < execution.length; ++element)
                    if (const auto due =
                            contract(algorithm.collective, rank, execution.blockOf(element), ranks).second) {
                        ASSERT_EQ(execution.data[rank][element], *due) << "rank " << rank;
                    }
        }
    }
}

TEST(Collectives, NoRankLeavesABarrierBeforeItHasHeardFromAll)
{
    const Algorithm& barrier = algorithms().at(findAlgorithm("barrier", "dissemination").value_or(-1));
    for (int ranks = 1; ranks <= 33; ++ranks) {
        Execution(barrier, ranks).run();
        std::vector<std::uint64_t> heard(ranks);
        for (int rank = 0; rank < ranks; ++rank)
            heard[rank] = std::uint64_t{1} << rank;
        for (int number = 0; number < doublingsTo(ranks); ++number) {
            const std::vector<std::uint64_t> before = heard;
            for (int rank = 0; rank < ranks; ++rank) {
                std::vector<Transfer> transfers;
                Round round(rank, ranks, number, transfers);
                barrier.fill(round);
                for (const Transfer& transfer : transfers)
                    heard[rank] |= transfer.kind == Transfer::Kind::Send ? 0 : before[transfer.peer];
            }
        }
        EXPECT_EQ(heard, std::vector<std::uint64_t>(ranks, (std::uint64_t{1} << ranks) - 1));
    }
}

TEST(Collectives, UnevenBlocksHaveTheirOwnSizes)
{
    const Layout layout{15, {0, 1, 3, 7, 15}};
    EXPECT_EQ(layout.bytesOf({1, 2, 4}), 6);
    EXPECT_EQ(layout.bytesOf({3, 2, 4}), 9);
    EXPECT_EQ(layout.bytesOf(whole), 15);
}

} // namespace
} // namespace cowsim::collectives
