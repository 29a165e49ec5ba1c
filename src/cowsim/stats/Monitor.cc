#include "cowsim/stats/Monitor.h"

#include "cowsim/kernel/Registry.h"

#include <algorithm>
#include <tuple>

namespace cowsim {

COWSIM_MODEL(Monitor);

std::int64_t Monitor::messagesParameter(const char* name) const
{
    constexpr std::int64_t mostMessages = 1'000'000'000'000;
    return intParameter(name, 0, mostMessages);
}

void Monitor::initialize(Stage stage)
{
    if (stage == Stage::Configure)
        configure();
    else if (stage == Stage::Discover) {
        mapper = &find<HostDirectory>("<root>", "a mapper");
        switches = findAll<SwitchNode>();
        nics = findAll<Endpoint>();
        for (Endpoint* nic : nics)
            nic->observeWith(*this);
        const std::int64_t perHost = intParameter("backlogLimit", 0, 1'000'000'000);
        backlogLimit = perHost == 0 ? never : perHost * static_cast<std::int64_t>(nics.size());
    } else if (stage == Stage::Start)
        beginRun();
}

void Monitor::configure()
{
    acceptedShare = doubleParameter("acceptedShare", 0.01, 1);
    deadlockCheckInterval = cyclesParameter("deadlockCheckInterval", 1);
    // Used later, but refused before the run.
    messagesParameter("minimumMessages");
    messagesParameter("seriesMessages");
    doubleParameter("widestInterval", 0, 1e6);
    const std::string deliveryFile = context().fileParameter("deliveryFile");
    const std::string recordFile = context().fileParameter("recordFile");
    if (!deliveryFile.empty() || !recordFile.empty())
        log.emplace(deliveryFile, recordFile);
}

void Monitor::beginRun()
{
    beginPoint(-1, messagesParameter("messages"), true);
}

void Monitor::awaitEmptyNetwork()
{
    context().schedule(0, {});
}

void Monitor::pointEnded(Cycles now)
{
    if (!endOnDeadlock(now))
        context().endRun(Outcome::Done, "");
}

Cycles Monitor::warmupLength() const
{
    const auto overhead = static_cast<double>(intParameter("warmupOverhead", 0, largestPayload));
    double cycles = 0;
    for (const Endpoint* nic : nics)
        cycles = std::max(cycles, (nic->trafficSource().meanBytes() + overhead) * nic->cyclesPerByte());
    return std::max<Cycles>(context().warmupPeriod(),
                            std::llround(doubleParameter("warmupFactor", 0, 1e5) * cycles));
}

void Monitor::beginPoint(Cycles now, std::int64_t messages, bool last)
{
    phase = Phase::WarmingUp;
    wantedMessages = messages == 0 ? never : messages;
    lastPoint = last;
    deliveredInPoint = 0;
    exhaustedSources = 0;
    warmupEnd = now + warmupLength();
    // Values are emitted as the window opens, and kernels drop those from before warmup-period.
    if (context().warmupPeriod() > 0)
        warmupEnd = std::max(warmupEnd, context().warmupPeriod());
    if (warmupEnd == now)
        openWindow(now);
    context().schedule(std::max(warmupEnd, now + 1), {});
}

void Monitor::packetInjected(Cycles now, const Packet& packet)
{
    ++inNetwork;
    if (deadlockCheck == never) {
        deadlockCheck = now + deadlockCheckInterval;
        context().schedule(deadlockCheck, {});
    }
    if (log)
        log->injected(packet);
}

void Monitor::packetDelivered(Cycles now, const Packet& packet)
{
    deliveries.emplace_back(packet, now);
    observeThisCycle(now);
    if (log)
        log->delivered(packet, now);
}

void Monitor::packetDropped(Cycles now, const Packet& /*packet*/)
{
    --inNetwork;
    ++droppedInRun;
    observeThisCycle(now);
}

void Monitor::receive(Cycles now, int /*port*/, const Message& /*message*/)
{
    observeThisCycle(now);
}

inline void Monitor::observeThisCycle(Cycles now)
{
    if (observedCycle != now) {
        observedCycle = now;
        context().requestObservation();
    }
}

void Monitor::observe(Cycles now)
{
    countDeliveries();
    if (now == deadlockCheck) {
        if (endOnDeadlock(now))
            return;
        deadlockCheck = inNetwork > 0 ? now + deadlockCheckInterval : never;
        if (deadlockCheck != never)
            context().schedule(deadlockCheck, {});
    }
    // A network that fills this fast will never be steady; what it accepts is still measured.
    if (phase == Phase::WarmingUp && (now >= warmupEnd || inNetwork > backlogLimit / 2))
        openWindow(now);
    if (phase != Phase::Ended) {
        if (const std::optional<Ending> reason = reasonToEnd()) {
            closeWindow(now, *reason);
            pointEnded(now);
        }
    }
    if (phase == Phase::Ended && !lastPoint && inNetwork == 0)
        networkEmpty(now);
}

void Monitor::countDeliveries()
{
    // Signals feed floating-point sums, whose order must not be that of the ties.
    if (deliveries.size() > 1)
        std::sort(deliveries.begin(), deliveries.end(), [](const Delivery& left, const Delivery& right) {
            return std::tie(left.destination, left.source, left.id) <
                   std::tie(right.destination, right.source, right.id);
        });
    for (const Delivery& delivery : deliveries) {
        const auto ends = static_cast<std::uint64_t>(delivery.source) << 32U | delivery.destination;
        fingerprint += scramble(scramble(ends + goldenGamma * delivery.injected) + delivery.delivered);
        if (phase == Phase::Measuring) {
            window.add(delivery);
            if (signals)
                signals->add(delivery);
        }
    }
    const auto count = static_cast<std::int64_t>(deliveries.size());
    inNetwork -= count;
    deliveredInPoint += count;
    deliveredInRun += count;
    deliveries.clear();
}

std::optional<Monitor::Ending> Monitor::reasonToEnd()
{
    if (inNetwork == 0) {
        const auto exhausted = [](TrafficSource& source) {
            return source.knowsItsFuture() && source.peek() == nullptr;
        };
        while (exhaustedSources < nics.size() && exhausted(nics[exhaustedSources]->trafficSource()))
            ++exhaustedSources;
        if (exhaustedSources == nics.size())
            return Ending::Drained;
    }
    if (phase == Phase::Measuring && window.sums.messages >= wantedMessages)
        return Ending::Enough;
    if (inNetwork > backlogLimit)
        return Ending::Backlog;
    return std::nullopt;
}

bool Monitor::endOnDeadlock(Cycles now)
{
    const std::optional<std::string> links =
        switches.empty() ? std::nullopt : switches.front()->findDeadlock(switches, now);
    if (!links)
        return false;
    if (phase != Phase::Ended)
        closeWindow(now, Ending::Deadlock);
    ending = Ending::Deadlock;
    context().endRun(Outcome::Deadlocked, *links);
    return true;
}

Volume Monitor::createdBy(Cycles now) const
{
    Volume all;
    for (const Endpoint* nic : nics) {
        const Volume created = nic->trafficSource().createdBy(now);
        all.messages += created.messages;
        all.bytes += created.bytes;
    }
    return all;
}

void Monitor::openWindow(Cycles now)
{
    phase = Phase::Measuring;
    window = {};
    window.start = now;
    window.createdBefore = createdBy(now);
    window.backlogAtStart = window.createdBefore.messages - deliveredInPoint;
    if (!lastPoint)
        return;
    signals.emplace(context(), now, loadOfOneFlitPerCycle(), messagesParameter("seriesMessages"));
    for (Measured* part : findAll<Measured>())
        part->openWindow(now);
}

void Monitor::closeWindow(Cycles now, Ending how)
{
    if (phase == Phase::WarmingUp)
        openWindow(now);
    phase = Phase::Ended;
    ending = how;
    const Volume created = createdBy(now);
    window.end = now;
    window.offered = {created.messages - window.createdBefore.messages,
                      created.bytes - window.createdBefore.bytes};
    window.backlogAtEnd = created.messages - deliveredInPoint;
    if (lastPoint)
        for (Measured* part : findAll<Measured>())
            part->closeWindow(now);
}

void Monitor::finish()
{
    const Cycles now = context().now();
    countDeliveries();
    if (phase != Phase::Ended && !endOnDeadlock(now))
        closeWindow(now, Ending::Enough);
    recordWindow();
    recordHosts();
    if (log)
        log->write();
}

void Monitor::refreshDisplay()
{
    const std::string text =
        phase == Phase::WarmingUp ? "warming up" : std::to_string(window.sums.messages) + " measured";
    context().displayModule(".", "t", 0, text);
}

} // namespace cowsim
