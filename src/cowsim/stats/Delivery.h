#pragma once

#include "cowsim/net/Packet.h"

#include <cstdint>

namespace cowsim {

/// What is kept of a packet once its tail has arrived.
struct Delivery {
    std::int64_t id;
    Cycles created;
    Cycles injected;
    Cycles delivered;
    Cycles wireTime;
    Cycles itbTime;
    int source;
    int destination;
    Flits bytes;
    int itbs;
    int switchVisits;

    Delivery(const Packet& packet, Cycles now)
        : id(packet.id), created(packet.created), injected(packet.injected), delivered(now),
          wireTime(packet.wireCycles), itbTime(packet.itbCycles), source(packet.source),
          destination(packet.destination), bytes(packet.payloadBytes), itbs(packet.itbs),
          switchVisits(static_cast<int>(packet.route.flits.size()) - packet.itbs)
    {
    }

    Cycles latency() const { return delivered - injected; }
    Cycles totalLatency() const { return delivered - created; }
    Cycles sourceQueueTime() const { return injected - created; }
    Cycles blockingTime() const { return latency() - wireTime - itbTime; }
};

} // namespace cowsim
