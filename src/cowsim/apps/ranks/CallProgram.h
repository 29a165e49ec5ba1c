#pragma once

#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/apps/ranks/AlgorithmChoice.h"
#include "cowsim/apps/ranks/Calls.h"
#include "cowsim/apps/ranks/Program.h"

#include <memory>
#include <set>

namespace cowsim::ranks {

/// Ranks that make one call after another, as an MPI program does. A rank reads its next call only when the
/// one before returns, and a collective is unrolled a round at a time.
class CallProgram : public Program {
public:
    CallProgram(std::unique_ptr<CallSource> calls, AlgorithmChoice itsChoice);

    int ranks() const override { return source->ranks(); }
    void begin(int rank, const Moment& when, Releases& out) override { advance(rank, when, out); }
    void started(int rank, std::uint32_t id, const Moment& when, Releases& out) override;
    void finished(int rank, std::uint32_t id, const Moment& when, Releases& out) override;
    /// Reads on, so it is for the end of a run.
    bool holdsBack(int rank) override;

private:
    struct Collective {
        int algorithm = -1; ///< none is under way
        int group = 0;
        int root = 0;
        int rank = 0; ///< counted from the root
        int nextRound = 0;
        std::int64_t bytesToReduce = 0;
        collectives::Layout layout;
    };

    struct Rank {
        int blockedBy = 0; ///< operations that must end, or a request that must start, before it goes on
        std::uint32_t awaitedRequest = 0;
        Collective collective;
        std::multiset<std::uint32_t> openRequests;
    };

    void advance(int rank, const Moment& when, Releases& out);
    void startCall(int rank, const Moment& when, Releases& out);
    void enterCollective(int rank);
    void continueCollective(Rank& state, const Moment& when, Releases& out);

    std::unique_ptr<CallSource> source;
    AlgorithmChoice choice;
    std::vector<Rank> states;
    Call call;
    std::vector<collectives::Transfer> transfers;
};

} // namespace cowsim::ranks
