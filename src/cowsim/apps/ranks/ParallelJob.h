#pragma once

#include "cowsim/apps/ranks/Matcher.h"
#include "cowsim/apps/ranks/Program.h"
#include "cowsim/apps/ranks/Timeline.h"
#include "cowsim/kernel/Component.h"

#include <functional>

namespace cowsim::ranks {

/// A parallel program and its results: all that is the same on hosts and under LogGOPS. Valid from
/// Stage::Verify on.
class ParallelJob : public Component {
public:
    /// Whether the sender of a message that nobody has received is still waiting for that.
    using SenderWaits = std::function<bool(Handle)>;

    void initialize(Stage stage) override;
    void finish() override;

    Program& program() { return *itsProgram; }
    Matcher& matcher() { return *itsMatcher; }

    /// For the file of the ranks' times.
    void placed(std::vector<int> hostOfEachRank) { hosts = std::move(hostOfEachRank); }
    void begin(Picoseconds now) { start = now; }
    void sent(const Operation& send);
    void received(int source, const Operation& send, Picoseconds sentAt, Picoseconds now)
    {
        if (timeline)
            timeline->message(source, send, sentAt, now);
    }
    void worked(int rank, const Operation& operation, Picoseconds from, Picoseconds to)
    {
        if (timeline)
            timeline->work(rank, operation, from, to);
    }
    /// A rank is busy up to this moment.
    void reached(int rank, const Moment& moment);
    /// Nothing more can happen. Says who waits for what, if the job is stuck, and is otherwise empty.
    std::string conclude(const SenderWaits& senderWaits);

private:
    std::unique_ptr<Program> loadProgram() const;
    void warnOfUnreceived();
    void writeRankTimes() const;

    std::unique_ptr<Program> itsProgram;
    std::optional<Matcher> itsMatcher;
    std::optional<Timeline> timeline;
    std::optional<Picoseconds> start;
    std::vector<Picoseconds> rankEnds;
    std::vector<int> hosts;
    Moment latest;
    bool concluded = false;
    bool stuck = false;
    std::int64_t unreceived = 0;
    struct {
        double messages = 0;
        double bytes = 0;
    } direct, inCollectives;
};

} // namespace cowsim::ranks
