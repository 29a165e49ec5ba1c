#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace cowsim::collectives {

/// A part of a collective's vector, which is cut into `pieces`: `count` of them from `first` on, going round
/// at the end. If `bit` is set, only those whose number has that bit.
struct Part {
    int first = 0;
    int count = 1;
    int pieces = 1;
    int bit = 0;
};

constexpr Part whole{};

struct Transfer {
    enum class Kind : std::uint8_t {
        Send,
        Receive, ///< replaces the rank's own part
        Reduce,  ///< is received, and combined with the rank's own part
    };

    Kind kind;
    int peer;
    Part part;
};

/// What one rank does in one round of a collective. All transfers of a round start together, and the next
/// round starts when they are complete and reduced.
///
/// An algorithm is a function that fills in the round that it is given. It is called afresh for each, so a
/// ring of any length takes no memory. Ranks and blocks count from the root.
class Round {
public:
    Round(int itsRank, int allRanks, int number, std::vector<Transfer>& out)
        : rank(itsRank), ranks(allRanks), ahead(number), transfers(out)
    {
    }

    /// Declares the algorithm's next phase, of so many rounds. If this round is among them, says which.
    std::optional<int> within(int rounds)
    {
        const int place = ahead;
        ahead -= rounds;
        return place >= 0 && place < rounds ? std::optional(place) : std::nullopt;
    }
    /// False if the algorithm ended before this round.
    bool exists() const { return ahead < 0; }

    void send(int peer, Part part) { transfers.push_back({Transfer::Kind::Send, peer, part}); }
    void receive(int peer, Part part) { transfers.push_back({Transfer::Kind::Receive, peer, part}); }
    void reduce(int peer, Part part) { transfers.push_back({Transfer::Kind::Reduce, peer, part}); }

    /// The rank so far ahead on the ring; a negative distance goes back.
    int after(int distance) const { return ((rank + distance) % ranks + ranks) % ranks; }
    /// The vector has one block for each rank.
    Part blocks(int first, int count = 1) const { return {first, count, ranks}; }

    const int rank;
    const int ranks;

private:
    int ahead;
    std::vector<Transfer>& transfers;
};

/// How often 1 must be doubled to reach `count`.
constexpr int doublingsTo(int count)
{
    int doublings = 0;
    while ((1 << doublings) < count)
        ++doublings;
    return doublings;
}

} // namespace cowsim::collectives
