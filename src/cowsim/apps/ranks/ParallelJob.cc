#include "cowsim/apps/ranks/ParallelJob.h"

#include "cowsim/apps/ranks/CallFile.h"
#include "cowsim/apps/ranks/CallProgram.h"
#include "cowsim/apps/ranks/GraphProgram.h"
#include "cowsim/apps/ranks/Stuck.h"
#include "cowsim/kernel/Registry.h"

#include <algorithm>

namespace cowsim::ranks {

COWSIM_MODEL(ParallelJob);

void ParallelJob::initialize(Stage stage)
{
    if (stage != Stage::Prepare)
        return;
    itsProgram = loadProgram();
    itsMatcher.emplace(itsProgram->ranks());
    rankEnds.resize(itsProgram->ranks());
    const std::int64_t mostEvents = intParameter("timelineEvents", 1, std::int64_t{1} << 40U);
    if (const std::string file = context().fileParameter("timelineFile"); !file.empty())
        timeline.emplace(file, itsProgram->ranks(), itsProgram->cpus(), mostEvents);
}

std::unique_ptr<Program> ParallelJob::loadProgram() const
{
    AlgorithmChoice choice;
    const auto addRules = [&](const char* parameter, const std::string& rules) {
        try {
            choice.add(rules);
        } catch (const std::invalid_argument& error) {
            refuse(parameter, std::string("is refused: ") + error.what());
        }
    };
    for (const char* parameter : {"defaultAlgorithms", "algorithms"})
        addRules(parameter, context().stringParameter(parameter));

    const std::string file = context().fileParameter("file");
    const std::string named = context().stringParameter("collective");
    if (file.empty() == named.empty())
        refuse("collective", "or else file must be set, and not both");
    const auto ranks = static_cast<int>(intParameter("ranks", file.empty() ? 1 : 0, mostRanks));
    const auto iterations = static_cast<int>(intParameter("iterations", 1, 1'000'000'000));
    if (!file.empty()) {
        std::unique_ptr<Program> loaded;
        if (GraphProgram::recognises(file))
            loaded = std::make_unique<GraphProgram>(file);
        else
            loaded = std::make_unique<CallProgram>(std::make_unique<CallFile>(file), choice);
        if (ranks != 0 && ranks != loaded->ranks())
            refuse("ranks", "differs from the " + std::to_string(loaded->ranks()) + " of the file");
        if (iterations != 1)
            refuse("iterations", "repeats a collective, not a file");
        return loaded;
    }

    Call call;
    call.kind = Call::Kind::Collective;
    call.collective = named.substr(0, named.find(':'));
    call.amount = intParameter("bytes", 0, mostBytes);
    if (named != call.collective)
        addRules("collective", call.collective + "=" + named.substr(call.collective.size() + 1));
    else if (collectives::algorithmsOf(named).empty())
        addRules("collective", named + "=unknown");
    return std::make_unique<CallProgram>(std::make_unique<RepeatedCall>(call, ranks, iterations), choice);
}

void ParallelJob::sent(const Operation& send)
{
    auto& volume = send.address.inCollective() ? inCollectives : direct;
    ++volume.messages;
    volume.bytes += static_cast<double>(send.amount);
}

void ParallelJob::reached(int rank, const Moment& moment)
{
    rankEnds[rank] = std::max(rankEnds[rank], moment.time);
    // Among paths that end together, the choice must not be that of the order of events.
    const auto order = [](const Moment& each) {
        return std::tie(each.time, each.contention, each.wire, each.computing);
    };
    if (order(moment) > order(latest))
        latest = moment;
}

std::string ParallelJob::conclude(const SenderWaits& senderWaits)
{
    concluded = true;
    std::string report = describeStuckRanks(*itsProgram, *itsMatcher, senderWaits);
    stuck = !report.empty();
    if (!stuck)
        warnOfUnreceived();
    return report;
}

void ParallelJob::warnOfUnreceived()
{
    std::string first;
    for (int rank = 0; rank < itsProgram->ranks(); ++rank)
        for (const Matcher::Waiting& message : itsMatcher->messagesFor(rank))
            if (unreceived++ == 0)
                first = "from rank " + std::to_string(message.address.peer) + " to rank " +
                        std::to_string(rank) + describeTag(message.address);
    if (unreceived == 1)
        context().warn("a message is never received: the one " + first);
    else if (unreceived > 1)
        context().warn(std::to_string(unreceived) + " messages are never received, such as one " + first);
}

void ParallelJob::writeRankTimes() const
{
    const std::string file = context().fileParameter("rankFile");
    if (file.empty())
        return;
    AtomicFile output(file);
    output.out() << "rank,picoseconds,host\n";
    for (std::size_t rank = 0; rank < rankEnds.size(); ++rank)
        output.out() << rank << ',' << std::max<Picoseconds>(0, rankEnds[rank] - start.value_or(0)) << ','
                     << (hosts.empty() ? "" : std::to_string(hosts[rank])) << '\n';
    output.commit();
}

void ParallelJob::finish()
{
    writeRankTimes();
    if (timeline) {
        timeline->commit();
        if (timeline->isCutShort())
            context().warn("the timeline ends early, at its limit; timelineEvents raises that");
    }
    if (!start)
        return;
    const auto record = [&](const char* name, double value, const char* unit = "") {
        context().recordScalar(name, value, unit);
    };
    const auto recordTime = [&](const char* name, Picoseconds time) {
        record(name, static_cast<double>(time) / 1e12, "s");
    };
    record("ranks", itsProgram->ranks());
    record("completed", concluded && !stuck ? 1 : 0);
    record("p2pMessages", direct.messages);
    record("p2pBytes", direct.bytes, "B");
    record("collectiveMessages", inCollectives.messages);
    record("collectiveBytes", inCollectives.bytes, "B");
    if (!concluded || stuck)
        return;
    const Moment end = later(latest, Moment{*start});
    record("unreceivedMessages", static_cast<double>(unreceived));
    recordTime("time", end.time - *start);
    if (!context().stringParameter("collective").empty())
        record(("callTime[" + std::to_string(context().intParameter("bytes")) + "]").c_str(),
               static_cast<double>(end.time - *start) / 1e12 / context().doubleParameter("iterations"), "s");
    recordTime("pathComputing", end.computing);
    recordTime("pathOverhead", end.overhead() - *start);
    recordTime("pathWire", end.wire);
    recordTime("pathContention", end.contention);
}

} // namespace cowsim::ranks
