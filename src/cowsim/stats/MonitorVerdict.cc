// What the monitor concludes of a point, and when it has seen enough.

#include "cowsim/kernel/Settings.h"
#include "cowsim/stats/Monitor.h"

#include <algorithm>

namespace cowsim {
namespace {

double longestBurstOf(const std::vector<Endpoint*>& nics)
{
    double longest = 0;
    for (const Endpoint* nic : nics)
        longest = std::max(longest, nic->trafficSource().burstCycles());
    return longest;
}

/// The messages that a window of few bursts can create beyond its mean by chance.
double surgeOfBursts(const Window& window, const std::vector<Endpoint*>& nics)
{
    const double burstLengths =
        static_cast<double>(window.length() + 1) * static_cast<double>(nics.size()) / longestBurstOf(nics);
    return 3 * std::sqrt(2 / burstLengths) * static_cast<double>(window.offered.messages);
}

} // namespace

Monitor::State Monitor::state() const
{
    if (ending == Ending::Deadlock)
        return State::Deadlocked;
    if (ending == Ending::Backlog)
        return State::Saturated;
    if (!lastPoint)
        return State::TooShort;
    // Endless sources also run dry, at the end of simulated time.
    const bool finite = !endless || deliveredInPoint == 0;
    if (ending == Ending::Drained && finite && window.sums.messages == deliveredInPoint)
        return State::Drained;

    // A steady backlog wanders by about its square root, which can pass for a loss in a short run.
    const double chance = 4 * std::sqrt(static_cast<double>(window.backlogAtStart + window.backlogAtEnd));
    const auto growth = static_cast<double>(window.backlogAtEnd - window.backlogAtStart + window.dropped);
    const auto filling = static_cast<double>(startedCold() ? std::min(inNetwork, inFlight(window.end)) : 0);
    if (std::any_of(stragglers.begin(), stragglers.end(), [](const auto& host) { return host.beyondChance; }))
        return State::Saturated;
    if (!window.accepts(acceptedShare)) {
        const double surge = spansEnoughBursts() ? 0 : surgeOfBursts(window, nics);
        return growth - filling > std::max(chance, surge) ? State::Saturated : State::TooShort;
    }

    const bool drains = -growth > chance && static_cast<double>(window.offered.bytes) <
                                                acceptedShare * static_cast<double>(window.sums.bytes);
    // A window that is short beside the warm-up cannot show a trend that the warm-up has shown.
    const bool stillSettling = 2 * window.sums.messages < deliveredInPoint && !settling.hasSettled();
    const bool steady = stragglers.empty() && !drains && !stillSettling && spansEnoughBursts() &&
                        window.sums.messages >= context().intParameter("minimumMessages") &&
                        isKnownTo(context().doubleParameter("widestInterval"));
    return steady ? State::Steady : State::TooShort;
}

/// Rare meetings of long bursts make much of the mean, and a run that has seen none looks well behaved.
bool Monitor::spansEnoughBursts() const
{
    constexpr double burstLengthsInWindow = 20;
    constexpr double burstLengthsOverAllHosts = 4000;
    const double needed =
        std::max(burstLengthsInWindow, burstLengthsOverAllHosts / static_cast<double>(nics.size()));
    return static_cast<double>(window.length()) >= needed * longestBurstOf(nics);
}

/// Whether both latencies have intervals that can be trusted, of at most this share of their means.
bool Monitor::isKnownTo(double share) const
{
    const auto holds = [&](const BatchMeans& batches, Cycles sum) {
        const BatchMeans::Interval interval = batches.interval();
        return interval.independent && interval.halfWidth <= share * window.sums.perMessage(sum);
    };
    return holds(window.latencyBatches, window.sums.latency) &&
           holds(window.totalLatencyBatches, window.sums.totalLatency);
}

bool Monitor::needsMoreMessages(Cycles now)
{
    const std::int64_t messages = window.sums.messages;
    const std::int64_t most = context().intParameter("mostMessages");
    if (precision == 0 || !lastPoint || messages >= most)
        return false;
    ending = Ending::Enough;
    updateWindow(now);
    const State verdict = state();
    const bool overloaded = verdict == State::Saturated && spansEnoughBursts();
    if (overloaded || (verdict == State::Steady && isKnownTo(precision)))
        return false;
    // Few looks, as each is a chance to stop on an interval that is narrow by luck.
    wantedMessages = std::min(most, messages + messages / 2 + 1);
    return true;
}

void Monitor::warnOfEnding() const
{
    const State verdict = state();
    const std::string measured = std::to_string(window.sums.messages) + " messages";
    const bool atLimit = window.end >= context().timeLimit();
    const bool hasApplications = std::any_of(
        nics.begin(), nics.end(), [](const Endpoint* nic) { return !nic->trafficSource().knowsItsFuture(); });
    const std::string unfinished =
        "; applications may not have finished. To leave the end to them, use DrainMonitor";
    if (!lastPoint && ending != Ending::Deadlock)
        context().warn("sim-time-limit ended the run before its search had found the saturation");
    else if (hasApplications && ending == Ending::Backlog)
        warnOf(context(), "backlogLimit", "ended the run" + unfinished);
    else if (hasApplications && ending == Ending::Enough && window.sums.messages >= wantedMessages &&
             precision == 0)
        warnOf(context(), "messages",
               "ended the run after " + std::to_string(window.sums.messages) + " packets" + unfinished +
                   ", and write **.app[*].messages rather than **.messages");
    else if (precision > 0 &&
             (verdict == State::TooShort || (verdict == State::Steady && !isKnownTo(precision))))
        warnOf(context(), "precision",
               "was not reached in " + measured +
                   (window.sums.messages >= context().intParameter("mostMessages")
                        ? ", the limit that mostMessages sets"
                        : ", when the run ended"));
    else if (ending == Ending::Drained && endless && deliveredInPoint > 0)
        context().warn("the load is so low that simulated time ran out after " + measured);
    else if (ending == Ending::Enough && context().timeLimit() != never && !atLimit && precision == 0 &&
             window.sums.messages >= wantedMessages && pointStart < 0 && !isSetByUser(context(), "messages"))
        context().warn("the run ended before sim-time-limit, after " + measured +
                       "; set the monitor's messages to 0 to go on until the limit");
}

} // namespace cowsim
