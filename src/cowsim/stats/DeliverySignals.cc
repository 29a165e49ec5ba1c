#include "cowsim/stats/DeliverySignals.h"

namespace cowsim {
namespace {

constexpr std::int64_t messagesPerThroughput = 1000;

} // namespace

DeliverySignals::DeliverySignals(Context& itsContext, Cycles windowStart, double loadOfOneFlitPerCycle,
                                 std::int64_t seriesLength)
    : context(itsContext), cycleNs(static_cast<double>(itsContext.cycleLength()) / 1000),
      loadScale(loadOfOneFlitPerCycle), lastThroughput(windowStart), seriesMessages(seriesLength)
{
}

void DeliverySignals::add(const Delivery& delivery)
{
    emitTime(latency, delivery.latency());
    emitTime(totalLatency, delivery.totalLatency());
    emitTime(sourceQueueTime, delivery.sourceQueueTime());
    emitTime(wireTime, delivery.wireTime);
    emitTime(blockingTime, delivery.blockingTime());
    emitTime(itbTime, delivery.itbTime);
    emit(itbsUsed, delivery.itbs);
    addToThroughput(delivery);
    if (seriesMessages > 0)
        addToSeries(delivery);
}

void DeliverySignals::addToThroughput(const Delivery& delivery)
{
    sinceThroughput.bytes += delivery.bytes;
    if (++sinceThroughput.messages < messagesPerThroughput || delivery.delivered == lastThroughput)
        return;
    emit(throughput, loadScale * static_cast<double>(sinceThroughput.bytes) /
                         static_cast<double>(delivery.delivered - lastThroughput));
    sinceThroughput = {};
    lastThroughput = delivery.delivered;
}

void DeliverySignals::addToSeries(const Delivery& delivery)
{
    series.add(delivery);
    if (series.messages < seriesMessages)
        return;
    const double meanLatency = series.perMessage(series.totalLatency) * cycleNs;
    peakLatency = std::fmax(peakLatency, meanLatency);
    emit(seriesLatency, meanLatency);
    emit(seriesItbs, series.perMessage(series.itbs));
    series = {};
}

} // namespace cowsim
