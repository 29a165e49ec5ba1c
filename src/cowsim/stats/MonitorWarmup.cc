// When the monitor's window opens.

#include "cowsim/kernel/Settings.h"
#include "cowsim/stats/Monitor.h"

#include <algorithm>
#include <sstream>

namespace cowsim {
namespace {

/// The first messages must cross the network, and so must the flow control that they cause.
constexpr Cycles crossingsToWarmUp = 4;
/// The warm-up lasts from this many times less to this many times more than warmupFactor says.
constexpr Cycles warmupLeeway = 16;
/// Only a large network delivers this many in a warm-up, and they tell well whether it has settled.
constexpr std::int64_t plentyOfMessages = 500'000;
/// With more, that many are delivered long before the shortest usual warm-up ends, so it is reviewed sooner.
constexpr std::size_t manyHosts = 30'000;

std::string inMicroseconds(double seconds)
{
    std::ostringstream text;
    text << seconds * 1e6 << "us";
    return text.str();
}

} // namespace

Cycles Monitor::warmupLength() const
{
    // Flows that start or stop are measured whole.
    if (!senders.empty() && !endless && !isSetByUser(context(), "warmupFactor"))
        return 0;
    const double overhead = context().doubleParameter("warmupOverhead");
    double cycles = 0;
    for (const Endpoint* nic : nics)
        cycles = std::max(cycles, (nic->trafficSource().meanBytes() + overhead) * nic->cyclesPerByte());
    const Cycles length = std::llround(context().doubleParameter("warmupFactor") * cycles);
    return std::min(length, context().timeLimit() / 4);
}

void Monitor::planWarmup(Cycles now)
{
    pointStart = now;
    settling = {};
    const Cycles usual = warmupLength();
    warmupIsFixed = context().setsWarmupPeriod() || usual == 0;
    watchesSettling = lastPoint && seeksSteadyState && endless && usual > 0;
    if (context().setsWarmupPeriod()) {
        const Cycles period = context().warmupPeriod();
        // Values are emitted as the window opens, and kernels drop those from before warmup-period.
        warmupEnd = period == 0 ? now : std::max(now + period, period);
    } else if (watchesSettling && !isSetByUser(context(), "warmupFactor"))
        warmupEnd = now + std::max<Cycles>(1, usual / warmupLeeway / (nics.size() > manyHosts ? 8 : 1));
    else
        warmupEnd = now + usual;
}

/// The length that the warm-up should have, by what is known now.
Cycles Monitor::warmupNeeded(Cycles now) const
{
    const Cycles elapsed = now - pointStart;
    const Cycles usual = warmupLength();
    if (elapsed < usual && !(deliveredInPoint >= plentyOfMessages && settling.hasSettled()))
        return std::min(2 * elapsed, usual);
    if (elapsed < crossingsToWarmUp * crossing)
        return crossingsToWarmUp * crossing;
    if (inNetwork > 0 && deliveredInPoint + droppedInPoint == 0)
        return 2 * elapsed;
    const std::int64_t patience =
        precision > 0 ? context().intParameter("mostMessages") / 10 : wantedMessages;
    if (elapsed / warmupLeeway >= usual || deliveredInPoint >= patience || settling.hasSettled())
        return elapsed;
    std::int64_t created = 0;
    for (const Endpoint* nic : nics)
        created += nic->trafficSource().createdBy(now).messages;
    const bool overloaded = deliveredInPoint + inFlight(now) < created - created / 10;
    return overloaded ? elapsed : 2 * elapsed;
}

void Monitor::reviewWarmup(Cycles now)
{
    if (!warmupIsFixed)
        warmupEnd = pointStart + std::min(warmupNeeded(now), context().timeLimit() / 2);
    if (warmupEnd > now)
        startTimer(warmupEnd, {});
    else
        openWindow(now);
}

/// At most this many packets are on their way without having met another.
std::int64_t Monitor::inFlight(Cycles now) const
{
    const auto injected = static_cast<double>(inNetwork + deliveredInPoint + droppedInPoint);
    const auto span = static_cast<double>(crossingsToWarmUp * crossing);
    return std::llround(injected * std::min(1.0, span / static_cast<double>(now - pointStart + 1)));
}

/// Whether the window opened before the cables had filled.
bool Monitor::startedCold() const
{
    return window.start - pointStart < crossing;
}

void Monitor::warnOfWarmup() const
{
    if (!lastPoint || ending == Ending::Deadlock)
        return;
    const auto time = [this](Cycles cycles) {
        return inMicroseconds(toSeconds(static_cast<double>(cycles)));
    };
    const bool given = context().setsWarmupPeriod();
    if (window.length() == 0 && deliveredInPoint + window.backlogAtEnd > 0) {
        context().warn("the run ended at " + time(window.end) +
                       ", within its warm-up, so nothing was measured; " +
                       (given ? "shorten warmup-period" : "set warmup-period, or use DrainMonitor"));
        return;
    }
    if (given && isSetByUser(context(), "warmupFactor") && context().doubleParameter("warmupFactor") > 0)
        warnOf(context(), "warmupFactor", "has no effect, as warmup-period is set");
    if (!watchesSettling && (given || warmupIsFixed))
        return;
    const std::string tooShort = given
                                     ? "warmup-period = " + time(context().warmupPeriod()) + " is too short: "
                                     : "the warm-up was cut to " + time(window.start - pointStart) + ": ";
    const Cycles settled = given && state() != State::Saturated ? settling.lowUntil(window.start) : 0;
    if (startedCold() && (given || context().timeLimit() != never))
        context().warn(tooShort + "a message needs up to " + time(crossing) + " to cross the network");
    else if (settled > window.start)
        context().warn(tooShort + "latency was still rising at " + time(settled));
}

} // namespace cowsim
