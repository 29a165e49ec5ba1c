#pragma once

#include "cowsim/kernel/Context.h"
#include "cowsim/kernel/Summary.h"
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
    /// A signal that each message emits.
    struct Frequent {
        Frequent(Context& context, const char* name)
            : signal(context.signal(name)), summary(context.summaryOf(signal))
        {
        }

        Signal signal;
        Summary* summary;
    };

    void emit(const Frequent& frequent, double value) const
    {
        if (frequent.summary != nullptr)
            frequent.summary->add(value);
        else
            emit(frequent.signal, value);
    }

    void emit(Signal signal, double value) const
    {
        if (signal.recorded)
            context.emit(signal, value);
    }

    void emitTime(const Frequent& signal, Cycles time) const
    {
        emit(signal, static_cast<double>(time) * cycleNs);
    }
    void addToThroughput(const Delivery& delivery);
    void addToSeries(const Delivery& delivery);

    Context& context;
    double cycleNs;
    double loadScale;
    Frequent latency{context, "latency"};
    Frequent totalLatency{context, "totalLatency"};
    Frequent sourceQueueTime{context, "sourceQueueTime"};
    Frequent wireTime{context, "wireTime"};
    Frequent blockingTime{context, "blockingTime"};
    Frequent itbTime{context, "itbTime"};
    Frequent itbsUsed{context, "itbsUsed"};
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
