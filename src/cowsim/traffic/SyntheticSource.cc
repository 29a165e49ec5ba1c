#include "cowsim/traffic/SyntheticSource.h"

#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/Registry.h"

#include <algorithm>

namespace cowsim {

COWSIM_MODEL(SyntheticSource);

namespace {

/// Keeps simulated time within 64-bit picoseconds.
constexpr double longestRunSeconds = 1e6;
/// Empty bursts cost time too.
constexpr double fewestMessagesPerBurst = 1e-3;

} // namespace

void SyntheticSource::initialize(Stage stage)
{
    if (stage == Stage::Configure)
        configure();
    else if (stage == Stage::Prepare && mapper != nullptr) {
        hosts = mapper->hostCount();
        const std::vector<int>& active = mapper->activeHosts();
        if (std::binary_search(active.begin(), active.end(), host))
            pattern = makePattern(*this, *mapper, host);
        rewind(0, doubleParameter("load", 0, highestLoad));
    }
}

void SyntheticSource::configure()
{
    if (context().intParameter("bytes") == 0)
        refuse("bytes", "is 0, but load is counted in payload; send empty messages from a trace");
    shortBytes = static_cast<Flits>(intParameter("bytes", 1, largestPayload));
    longBytes = static_cast<Flits>(intParameter("longBytes", 1, largestPayload));
    longShare = doubleParameter("longShare", 0, 1);
    schedule.pulseRate = messagesPerCycle(doubleParameter("pulseLoad", 0, highestLoad));
    schedule.pulseStart = static_cast<double>(cyclesParameter("pulseStart"));
    schedule.pulseEnd = schedule.pulseStart + static_cast<double>(cyclesParameter("pulseLength"));
    const Cycles stop = cyclesParameter("stopTime");
    schedule.stop = static_cast<double>(stop != 0 ? stop : toCycles(longestRunSeconds));
    if (lowerCase(context().stringParameter("pattern")) == "bursty") {
        schedule.meanBurst = static_cast<double>(cyclesParameter("burstLength", 1));
        schedule.duty = doubleParameter("burstDuty", 1e-6, 1);
    }
}

double SyntheticSource::messagesPerCycle(double load) const
{
    return load * toSeconds(1) * 1e9 / meanBytes();
}

void SyntheticSource::rewind(Cycles start, double load)
{
    schedule.rate = messagesPerCycle(load);
    for (const double rate : {schedule.rate, schedule.pulseRate})
        if (schedule.duty < 1 && rate > 0 &&
            rate * schedule.meanBurst / schedule.duty < fewestMessagesPerBurst)
            refuse("burstLength",
                   "is too short for this load: under one burst in 1,000 would hold a message");
    origin = start;
    taken = {};
    generator = {Arrivals(schedule, randomStream("arrivals")), randomStream("lengths")};
    destinations = randomStream("destinations");
    if (pattern)
        drawOldest();
}

inline void SyntheticSource::draw(Generator& from, LocalMessage& message) const
{
    const double time = from.arrivals.next();
    message.created = time == Arrivals::none ? never : origin + static_cast<Cycles>(time);
    message.bytes = longShare > 0 && from.lengths.uniform() < longShare ? longBytes : shortBytes;
}

inline void SyntheticSource::drawOldest()
{
    draw(generator, oldest);
    oldest.destination = pattern(taken.messages, destinations);
    oldest.id = taken.messages * hosts + host;
}

void SyntheticSource::pop()
{
    ++taken.messages;
    taken.bytes += oldest.bytes;
    drawOldest();
}

Volume SyntheticSource::createdBy(Cycles now) const
{
    // Counting a backlog must not cost more than simulating did: past this, its mean stands in.
    const std::int64_t countedExactly = 8 * taken.messages + 1000;
    Volume created = taken;
    Generator ahead = generator;
    for (LocalMessage message = oldest; message.created <= now; draw(ahead, message)) {
        ++created.messages;
        created.bytes += message.bytes;
        if (created.messages > countedExactly) {
            const double rest = schedule.expectedBetween(static_cast<double>(message.created - origin),
                                                         static_cast<double>(now - origin));
            return {created.messages + std::llround(rest), created.bytes + std::llround(rest * meanBytes())};
        }
    }
    return created;
}

void SyntheticSource::halt()
{
    oldest.created = never;
    nic->sourceChanged();
}

void SyntheticSource::restart(Cycles start, double load)
{
    rewind(start, load);
    nic->sourceChanged();
}

} // namespace cowsim
