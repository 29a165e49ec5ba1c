#pragma once

#include "cowsim/kernel/Context.h"
#include "cowsim/stats/Window.h"

namespace cowsim {

/// Emits the monitor's signals: for each message, and for each stretch of messages.
class DeliverySignals {
public:
    /// `loadOfOneFlitPerCycle` converts to flits/ns/host. `seriesLength` 0 gives no series.
    DeliverySignals(Context& itsContext, Cycles windowStart, double loadOfOneFlitPerCycle,
                    std::int64_t seriesLength);

    void add(const Delivery& delivery);
    /// In ns; NaN until a series value has been emitted.
    double peakSeriesLatency() const { return peakLatency; }

private:
    void emit(Signal signal, double value) const
    {
        if (signal.recorded)
            context.emit(signal, value);
    }

    void emitTime(Signal signal, Cycles time) const { emit(signal, static_cast<double>(time) * cycleNs); }
    void addToThroughput(const Delivery& delivery);
    void addToSeries(const Delivery& delivery);

    Context& context;
    double cycleNs;
    double loadScale;
    Signal latency = context.signal("latency");
    Signal totalLatency = context.signal("totalLatency");
    Signal sourceQueueTime = context.signal("sourceQueueTime");
    Signal wireTime = context.signal("wireTime");
    Signal blockingTime = context.signal("blockingTime");
    Signal itbTime = context.signal("itbTime");
    Signal itbsUsed = context.signal("itbsUsed");
    Signal throughput = context.signal("throughput");
    Signal seriesLatency = context.signal("seriesLatency");
    Signal seriesItbs = context.signal("seriesItbs");
    Volume sinceThroughput;
    Cycles lastThroughput;
    std::int64_t seriesMessages;
    Sums series;
    double peakLatency = std::numeric_limits<double>::quiet_NaN();
};

} // namespace cowsim
