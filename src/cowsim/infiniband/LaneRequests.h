#pragma once

#include "cowsim/infiniband/WirePacket.h"

#include <algorithm>
#include <vector>

namespace cowsim::infiniband {

/// The packets that are ready for one lane of one output. Only an input lane that has any has a queue.
class LaneRequests {
public:
    struct Queue {
        int inputKey;
        PacketQueue packets;
    };

    bool empty() const { return queues.empty(); }
    const std::vector<Queue>& all() const { return queues; }

    void add(WirePacket& packet)
    {
        const int key = packet.inputKey();
        auto queue = queues.begin() + firstFrom(key);
        if (queue == queues.end() || queue->inputKey != key)
            queue = queues.insert(queue, {key, {}});
        queue->packets.push(packet);
    }

    /// The next after the last winner, in the cyclic order of input port and lane.
    WirePacket& candidate() const { return *queues[candidatePlace()].packets.first; }

    WirePacket& takeCandidate()
    {
        const auto queue = queues.begin() + candidatePlace();
        WirePacket& packet = queue->packets.pop();
        if (queue->packets.empty())
            queues.erase(queue);
        return packet;
    }

    int lastWinner = -1;
    /// Of the packets routed to this lane that have not started, ready or not.
    std::int64_t waitingBlocks = 0;

private:
    std::ptrdiff_t firstFrom(int key) const
    {
        const auto isBefore = [key](const Queue& queue) { return queue.inputKey < key; };
        return std::partition_point(queues.begin(), queues.end(), isBefore) - queues.begin();
    }

    std::ptrdiff_t candidatePlace() const
    {
        return queues.back().inputKey <= lastWinner ? 0 : firstFrom(lastWinner + 1);
    }

    std::vector<Queue> queues; ///< by input key
};

} // namespace cowsim::infiniband
