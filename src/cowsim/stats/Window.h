#pragma once

#include "cowsim/net/TrafficSource.h"
#include "cowsim/stats/BatchMeans.h"
#include "cowsim/stats/Delivery.h"
#include "cowsim/stats/Percentiles.h"

#include <cstdint>
#include <limits>

namespace cowsim {

/// Integer sums over deliveries, so that their order cannot matter.
struct Sums {
    std::int64_t messages = 0;
    std::int64_t bytes = 0;
    Cycles latency = 0;
    Cycles totalLatency = 0;
    Cycles wireTime = 0;
    Cycles itbTime = 0;
    std::int64_t itbs = 0;
    std::int64_t switchVisits = 0;

    void add(const Delivery& delivery)
    {
        ++messages;
        bytes += delivery.bytes;
        latency += delivery.latency();
        totalLatency += delivery.totalLatency();
        wireTime += delivery.wireTime;
        itbTime += delivery.itbTime;
        itbs += delivery.itbs;
        switchVisits += delivery.switchVisits;
    }

    double perMessage(std::int64_t sum) const
    {
        return messages == 0 ? std::numeric_limits<double>::quiet_NaN()
                             : static_cast<double>(sum) / static_cast<double>(messages);
    }
};

/// What was created and delivered in the cycles after `start`, up to and including `end`.
struct Window {
    Cycles start = 0;
    Cycles end = 0;
    Volume createdBefore;
    Volume offered;
    std::int64_t backlogAtStart = 0;
    std::int64_t backlogAtEnd = 0;
    std::int64_t dropped = 0;
    Sums sums;
    Percentiles latencies;
    Percentiles totalLatencies;
    BatchMeans latencyBatches;
    BatchMeans totalLatencyBatches;
    BatchMeans throughputBatches;

    void add(const Delivery& delivery)
    {
        sums.add(delivery);
        latencies.add(delivery.latency());
        totalLatencies.add(delivery.totalLatency());
        if (sums.messages % messagesPerStretch == 0)
            endStretch(delivery.delivered);
    }

    Cycles length() const { return end - start; }
    bool accepts(double share) const
    {
        return static_cast<double>(sums.bytes) >= share * static_cast<double>(offered.bytes);
    }

private:
    static constexpr std::int64_t messagesPerStretch = 16;

    void endStretch(Cycles now)
    {
        latencyBatches.add(sums.latency - batched.latency, messagesPerStretch);
        totalLatencyBatches.add(sums.totalLatency - batched.totalLatency, messagesPerStretch);
        throughputBatches.add(sums.bytes - batched.bytes, now - start - batchedCycles);
        batched = sums;
        batchedCycles = now - start;
    }

    Sums batched;
    Cycles batchedCycles = 0;
};

} // namespace cowsim
