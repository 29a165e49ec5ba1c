#pragma once

#include "cowsim/apps/ranks/Operation.h"

#include <optional>
#include <string>
#include <vector>

namespace cowsim::ranks {

/// One MPI call, or a computation between two.
struct Call {
    enum class Kind : std::uint8_t { Compute, Send, Receive, Wait, Collective };

    Kind kind = Kind::Compute;
    std::int64_t amount = 0; ///< picoseconds to compute, else bytes
    int peer = 0;            ///< a rank of the job; a collective's root, as a place in its group
    int tag = 0;
    int group = 0;
    std::uint32_t request = 0; ///< 0 for a call that blocks
    std::string collective;
    std::vector<std::int64_t> blocks; ///< their sizes, by place in the group, where they differ
};

/// Some of a job's ranks, as an MPI communicator has them. The default has all, in order.
class Group {
public:
    Group() = default;
    explicit Group(std::vector<int> itsMembers);

    int size(int allRanks) const { return members.empty() ? allRanks : static_cast<int>(members.size()); }
    int rankAt(int place) const { return members.empty() ? place : members[place]; }
    std::optional<int> placeOf(int rank) const;
    bool repeatsARank() const;

private:
    std::vector<int> members;
    std::vector<int> placesByRank;
};

/// Hands out each rank's calls in order.
class CallSource {
public:
    virtual ~CallSource() = default;

    virtual int ranks() const = 0;
    /// False when the rank has no more.
    virtual bool next(int rank, Call& call) = 0;
    const Group& group(int number) const { return groups[number]; }

protected:
    std::vector<Group> groups{1};
};

/// Every rank makes the same call so many times.
class RepeatedCall : public CallSource {
public:
    RepeatedCall(Call itsCall, int rankCount, int times)
        : repeated(std::move(itsCall)), left(rankCount, times)
    {
    }

    int ranks() const override { return static_cast<int>(left.size()); }
    bool next(int rank, Call& call) override;

private:
    Call repeated;
    std::vector<int> left;
};

} // namespace cowsim::ranks
