// What the monitor records at the end of a run.

#include "cowsim/stats/Monitor.h"

#include <algorithm>

namespace cowsim {

double Monitor::loadOfOneFlitPerCycle() const
{
    return 1 / (toSeconds(1e9) * static_cast<double>(mapper->activeHosts().size()));
}

void Monitor::recordWindow() const
{
    const Sums& sums = window.sums;
    const auto record = [this](const std::string& name, auto value) {
        context().recordScalar(name, static_cast<double>(value), "");
    };
    const auto recordTime = [this](const std::string& name, double cycles) {
        context().recordScalar(name, cycles * static_cast<double>(context().cycleLength()) / 1000, "ns");
    };
    const auto recordLoad = [this](const char* name, double flitsPerCycle) {
        context().recordScalar(name, flitsPerCycle * loadOfOneFlitPerCycle(), "flits/ns/host");
    };
    const auto recordLatency = [&](const std::string& name, Cycles sum, const BatchMeans& batches,
                                   const Percentiles& values) {
        recordTime(name, sums.perMessage(sum));
        recordTime(name + "Ci95", batches.halfWidth());
        for (const int percent : {50, 95, 99})
            recordTime(name + "P" + std::to_string(percent), values.at(percent));
    };
    const auto length = static_cast<double>(std::max<Cycles>(window.length(), 1));

    record("state", static_cast<int>(state()));
    recordLoad("offered", static_cast<double>(window.offered.bytes) / length);
    recordLoad("accepted", static_cast<double>(sums.bytes) / length);
    recordLoad("acceptedCi95", window.throughputBatches.halfWidth());
    record("delivered", sums.messages);
    record("undelivered", window.backlogAtEnd);
    recordLatency("latency", sums.latency, window.latencyBatches, window.latencies);
    recordLatency("totalLatency", sums.totalLatency, window.totalLatencyBatches, window.totalLatencies);
    recordTime("sourceQueueTime", sums.perMessage(sums.totalLatency - sums.latency));
    recordTime("wireTime", sums.perMessage(sums.wireTime));
    recordTime("blockingTime", sums.perMessage(sums.latency - sums.wireTime - sums.itbTime));
    recordTime("itbTime", sums.perMessage(sums.itbTime));
    record("itbsPerMessage", sums.perMessage(sums.itbs));
    record("switchVisitsPerMessage", sums.perMessage(sums.switchVisits));
    recordTime("windowStart", static_cast<double>(window.start + 1));
    recordTime("windowLength", static_cast<double>(window.length()));
    record("simulatedMessages", deliveredInRun);
    record("dropped", droppedInRun);
    // 40 bits survive the 14 digits of a scalar file.
    record("fingerprint", fingerprint >> 24U);
    if (signals && context().intParameter("seriesMessages") > 0)
        context().recordScalar("peakSeriesLatency", signals->peakSeriesLatency(), "ns");
}

void Monitor::recordHosts() const
{
    std::int64_t overflows = 0;
    std::int64_t poolPeak = 0;
    double use = 0;
    double highestUse = 0;
    double links = 0;
    for (const Endpoint* nic : nics) {
        overflows += nic->transitUse().overflows;
        poolPeak = std::max(poolPeak, nic->transitUse().peakBytes);
        for (const LinkUse& link : nic->linkUse()) {
            use += link.sending;
            highestUse = std::max(highestUse, link.sending);
            ++links;
        }
    }
    ledger.record(nics);
    const bool behind = state() == State::Saturated || state() == State::TooShort;
    context().recordScalar("hostsBehind", behind ? static_cast<double>(stragglers.size()) : 0, "");
    if (behind)
        for (const HostLedger::Straggler& straggler : stragglers)
            nics[straggler.host]->context().recordScalar("backlogGrowth",
                                                         static_cast<double>(straggler.growth), "");
    context().recordScalar("hosts", static_cast<double>(mapper->activeHosts().size()), "");
    context().recordScalar("itbOverflows", static_cast<double>(overflows), "");
    context().recordScalar("poolPeak", static_cast<double>(poolPeak), "B");
    context().recordScalar("hostLinkUse", use / std::max(links, 1.0), "");
    context().recordScalar("hostLinkUseMax", highestUse, "");
}

} // namespace cowsim
