#include "cowsim/traffic/SyntheticSource.h"

#include "cowsim/kernel/Registry.h"
#include "cowsim/kernel/Settings.h"
#include "cowsim/kernel/Words.h"

#include <algorithm>

namespace cowsim {

COWSIM_MODEL(SyntheticSource);

namespace {

/// Empty bursts cost time too.
constexpr double fewestMessagesPerBurst = 1e-3;

} // namespace

void SyntheticSource::initialize(Stage stage)
{
    if (stage == Stage::Prepare && mapper != nullptr && !prepared)
        prepareAll();
}

/// The first source prepares all, so that they share what is costly to compute.
void SyntheticSource::prepareAll()
{
    Drawn::Means means;
    PatternMemory memory;
    const std::vector<int>& active = mapper->activeHosts();
    const std::vector<SyntheticSource*> sources = findAll<SyntheticSource>();
    for (SyntheticSource* source : sources) {
        source->prepared = true;
        source->configure(means);
        source->hosts = mapper->hostCount();
        if (source->mapper != nullptr && std::binary_search(active.begin(), active.end(), source->host))
            source->pattern = makePattern(*source, *mapper, source->host, memory);
        const double load = source->doubleParameter("load", 0, highestLoad);
        const double gap = source->interval.mean();
        source->rewind(0, gap > 0 ? source->meanBytes() / (gap * 1e9) : load);
    }
    // A load for all hosts may be meant for some, so it is idle only if none uses it.
    const auto usesLoad = [](const SyntheticSource* source) { return source->interval.mean() == 0; };
    if (std::none_of(sources.begin(), sources.end(), usesLoad) && isSetByUser(context(), "load"))
        warnOf(context(), "load", "has no effect, as interval is set");
}

void SyntheticSource::configure(Drawn::Means& means)
{
    shortBytes = Drawn(*this, "bytes", largestPayload, means);
    longBytes = Drawn(*this, "longBytes", largestPayload, means);
    if (shortBytes.mean() == 0 || longBytes.mean() == 0)
        refuse(shortBytes.mean() == 0 ? "bytes" : "longBytes",
               "is 0, but load is counted in payload; send empty messages from a trace");
    longShare = doubleParameter("longShare", 0, 1);
    schedule.pulseRate = messagesPerCycle(doubleParameter("pulseLoad", 0, highestLoad));
    schedule.pulseStart = static_cast<double>(cyclesParameter("pulseStart"));
    schedule.pulseEnd = schedule.pulseStart + static_cast<double>(cyclesParameter("pulseLength"));
    const Cycles stop = cyclesParameter("stopTime");
    schedule.stop = static_cast<double>(stop != 0 ? stop : toCycles(longestRunSeconds));
    endless = stop == 0 && schedule.pulseEnd == schedule.pulseStart;
    if (lowerCase(context().stringParameter("pattern")) == "bursty") {
        schedule.meanBurst = static_cast<double>(cyclesParameter("burstLength", 1));
        schedule.duty = doubleParameter("burstDuty", 1e-6, 1);
    }
    configureInterval(means);
}

void SyntheticSource::configureInterval(Drawn::Means& means)
{
    interval = Drawn(*this, "interval", longestRunSeconds, means);
    if (interval.mean() == 0 && !interval.varies())
        return;
    if (schedule.meanBurst > 0 || schedule.pulseEnd > schedule.pulseStart)
        refuse("interval", "cannot be used with bursts or a pulse, which change the load");
    if (meanBytes() > highestLoad * interval.mean() * 1e9)
        refuse("interval", "is so short that the load would be over " +
                               std::to_string(std::lround(highestLoad)) + " flits/ns");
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
    generator = {Arrivals(schedule, randomStream("arrivals")), randomStream("lengths"), Random()};
    if (interval.mean() > 0) {
        intervalCycles = 1 / (schedule.rate * interval.mean());
        generator.gaps = randomStream("intervals");
        // Hosts with a fixed interval would otherwise all send in the same cycle.
        generator.time = interval.varies() ? 0 : -generator.gaps.uniform() / schedule.rate;
    }
    destinations = randomStream("destinations");
    if (pattern)
        drawOldest();
}

double SyntheticSource::nextByInterval(Generator& from) const
{
    from.time += interval(from.gaps) * intervalCycles;
    if (from.time >= schedule.stop)
        return Arrivals::none;
    return from.time;
}

inline void SyntheticSource::draw(Generator& from, LocalMessage& message) const
{
    const double time = intervalCycles == 0 ? from.arrivals.next() : nextByInterval(from);
    message.created = time == Arrivals::none ? never : origin + static_cast<Cycles>(time);
    const Drawn& bytes = longShare > 0 && from.lengths.uniform() < longShare ? longBytes : shortBytes;
    message.bytes = static_cast<Flits>(bytes(from.lengths));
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
    Volume created = taken;
    Generator ahead = generator;
    for (LocalMessage message = oldest; message.created <= now; draw(ahead, message)) {
        ++created.messages;
        created.bytes += message.bytes;
        if (created.messages > countedExactly(taken.messages)) {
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
