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
    else if (stage == Stage::Discover)
        discover();
    else if (stage == Stage::Start)
        beginRun();
}

void Monitor::discover()
{
    mapper = &find<HostDirectory>("<root>", "a mapper");
    switches = findAll<SwitchNode>();
    nics = findAll<Endpoint>();
    for (Endpoint* nic : nics)
        nic->observeWith(*this);
    const std::int64_t perHost = intParameter("backlogLimit", 0, 1'000'000'000);
    backlogLimit = perHost == 0 ? never : perHost * static_cast<std::int64_t>(nics.size());
    for (const SwitchNode* node : switches)
        for (int port = 0; port < node->context().portCount(); ++port)
            crossing = std::max(crossing, node->context().link(port).delay);
}

void Monitor::configure()
{
    acceptedShare = doubleParameter("acceptedShare", 0.01, 1);
    deadlockCheckInterval = cyclesParameter("deadlockCheckInterval", 1);
    // Used later, but refused before the run.
    messagesParameter("minimumMessages");
    messagesParameter("seriesMessages");
    doubleParameter("widestInterval", 0, 1e6);
    messagesParameter("mostMessages");
    doubleParameter("warmupFactor", 0, 1e5);
    intParameter("warmupOverhead", 0, largestPayload);
    precision = doubleParameter("precision", 0, 1);
    const Cycles sliceLength = cyclesParameter("sampleInterval");
    const std::string pairFile = context().fileParameter("pairFile");
    if (sliceLength > 0 || !pairFile.empty())
        slices.emplace(context(), sliceLength, pairFile);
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
    startTimer(0, {});
}

void Monitor::pointEnded(Cycles now)
{
    if (!endOnDeadlock(now))
        context().endRun(Outcome::Done, "");
}

void Monitor::beginPoint(Cycles now, std::int64_t messages, bool last)
{
    phase = Phase::WarmingUp;
    const std::int64_t unlimited = precision > 0 ? 1 + messagesParameter("minimumMessages") : never;
    wantedMessages = messages > 0 ? messages : unlimited;
    lastPoint = last;
    deliveredInPoint = 0;
    droppedInPoint = 0;
    exhaustedSources = 0;
    ledger.restart(nics.size());
    endless = true;
    for (std::size_t host = 0; host < nics.size(); ++host) {
        TrafficSource& source = nics[host]->trafficSource();
        endless = endless && source.isEndless();
        if (auto* sender = dynamic_cast<DeliveryListener*>(&source)) {
            senders.resize(nics.size());
            senders[host] = sender;
        }
    }
    if (slices && last) {
        std::vector<Component*> nodes(switches.begin(), switches.end());
        nodes.insert(nodes.end(), nics.begin(), nics.end());
        slices->begin(now, nodes);
    }
    planWarmup(now);
    if (warmupEnd == now)
        openWindow(now);
    startTimer(std::max(warmupEnd, now + 1), {});
}

void Monitor::packetInjected(Cycles now, const Packet& packet)
{
    ++inNetwork;
    ledger.injected(now, packet);
    if (deadlockCheck == never) {
        deadlockCheck = now + deadlockCheckInterval;
        startTimer(deadlockCheck, {});
    }
    if (slices && lastPoint && sliceEnd == never)
        scheduleSlice(now);
    if (log)
        log->injected(packet);
}

void Monitor::packetDelivered(Cycles now, const Packet& packet)
{
    deliveries.emplace_back(packet, now);
    observeThisCycle(now);
    if (!senders.empty() && senders[packet.source] != nullptr)
        senders[packet.source]->ownPacketDelivered(now, packet);
    if (slices)
        slices->delivered(now, packet);
    if (log)
        log->delivered(packet, now);
}

void Monitor::packetDropped(Cycles now, const Packet& packet)
{
    --inNetwork;
    ++droppedInPoint;
    ++droppedInRun;
    window.dropped += phase == Phase::Measuring ? 1 : 0;
    ledger.dropped(packet);
    observeThisCycle(now);
}

/// Slices have timers only while the network holds packets, so idle time stays free.
void Monitor::scheduleSlice(Cycles now)
{
    sliceEnd = slices ? slices->endOf(now) : never;
    if (sliceEnd == context().now())
        observeThisCycle(now);
    else if (sliceEnd != never)
        startTimer(sliceEnd, {});
}

void Monitor::closeSlice(Cycles now)
{
    if (slices)
        slices->close(now);
    sliceEnd = never;
    if (inNetwork > 0)
        scheduleSlice(now + 1);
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
    if (now == sliceEnd)
        closeSlice(now);
    if (now == deadlockCheck) {
        if (endOnDeadlock(now))
            return;
        deadlockCheck = inNetwork > 0 ? now + deadlockCheckInterval : never;
        if (deadlockCheck != never)
            startTimer(deadlockCheck, {});
    }
    if (phase == Phase::WarmingUp && now >= warmupEnd)
        reviewWarmup(now);
    // A network that fills this fast will never be steady; what it accepts is still measured.
    if (phase == Phase::WarmingUp && holdsOver(backlogLimit / 2, now))
        openWindow(now);
    if (phase != Phase::Ended) {
        if (const std::optional<Ending> reason = reasonToEnd(now)) {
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
        crossing = std::max(crossing, delivery.wireTime);
        if (watchesSettling)
            settling.add(delivery.delivered, delivery.totalLatency());
        ledger.delivered(delivery);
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

std::optional<Monitor::Ending> Monitor::reasonToEnd(Cycles now)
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
    if (phase == Phase::Measuring && window.sums.messages >= wantedMessages && !needsMoreMessages(now))
        return Ending::Enough;
    if (holdsOver(backlogLimit, now))
        return Ending::Backlog;
    return std::nullopt;
}

/// Packets that long cables hold are no backlog.
bool Monitor::holdsOver(std::int64_t packets, Cycles now) const
{
    return inNetwork > packets && inNetwork > inFlight(now);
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

Volume Monitor::countCreated(Cycles now)
{
    Volume all;
    createdByHost.clear();
    for (const Endpoint* nic : nics) {
        const Volume created = nic->trafficSource().createdBy(now);
        createdByHost.push_back(created.messages);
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
    window.createdBefore = countCreated(now);
    window.backlogAtStart = window.createdBefore.messages - deliveredInPoint - droppedInPoint;
    ledger.openWindow(now, createdByHost);
    // A warm-up that the user chose is judged afterwards, by the whole run.
    watchesSettling = watchesSettling && context().setsWarmupPeriod();
    if (!lastPoint)
        return;
    signals.emplace(context(), now, loadOfOneFlitPerCycle(), messagesParameter("seriesMessages"));
    for (Measured* part : findAll<Measured>())
        part->openWindow(now);
}

void Monitor::updateWindow(Cycles now)
{
    const Volume created = countCreated(now);
    window.end = now;
    window.offered = {created.messages - window.createdBefore.messages,
                      created.bytes - window.createdBefore.bytes};
    window.backlogAtEnd = created.messages - deliveredInPoint - droppedInPoint;
    stragglers.clear();
    if (lastPoint && spansEnoughBursts())
        stragglers = ledger.stragglers(now, createdByHost, !startedCold());
}

void Monitor::closeWindow(Cycles now, Ending how)
{
    if (phase == Phase::WarmingUp)
        openWindow(now);
    phase = Phase::Ended;
    ending = how;
    updateWindow(now);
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
    warnOfWarmup();
    warnOfEnding();
    if (slices && lastPoint)
        slices->finish(now);
    if (log)
        log->write();
}

void Monitor::refreshDisplay()
{
    const std::string goal = wantedMessages == never ? "" : " of " + std::to_string(wantedMessages);
    const std::string text = phase == Phase::WarmingUp
                                 ? "warming up"
                                 : std::to_string(window.sums.messages) + goal + " messages measured";
    context().displayModule(".", "t", 0, text);
}

} // namespace cowsim
