#pragma once

#include "cowsim/kernel/Cache.h"
#include "cowsim/net/Endpoint.h"
#include "cowsim/stats/Delivery.h"

#include <cstdint>
#include <vector>

namespace cowsim {

/// What each host sent and received, and whether its messages pile up.
class HostLedger {
public:
    /// A host whose messages pile up, in its own queue or in the network's buffers.
    struct Straggler {
        int host;
        std::int64_t growth; ///< messages, over the window
        bool beyondChance;
    };

    void restart(std::size_t hosts) { accounts.assign(hosts, {}); }

    void injected(Cycles now, const Packet& packet)
    {
        Account& sender = accounts[packet.source];
        ++sender.injected;
        if (now - packet.created <= 1)
            sender.lastIdle = now;
    }

    void delivered(const Delivery& delivery)
    {
        ++accounts[delivery.source].ended;
        Received& received = accounts[delivery.destination].received;
        ++received.messages;
        received.bytes += delivery.bytes;
        received.latency += delivery.latency();
        received.totalLatency += delivery.totalLatency();
    }

    void dropped(const Packet& packet) { ++accounts[packet.source].ended; }

    /// `created` counts each host's messages so far.
    void openWindow(Cycles now, const std::vector<std::int64_t>& created);
    /// Without `countNetwork`, only the hosts' own queues are judged.
    std::vector<Straggler> stragglers(Cycles now, const std::vector<std::int64_t>& created,
                                      bool countNetwork) const;
    /// As scalars of each NIC.
    void record(const std::vector<Endpoint*>& nics) const;

private:
    struct Received {
        std::int64_t messages = 0;
        std::int64_t bytes = 0;
        Cycles latency = 0;
        Cycles totalLatency = 0;
    };

    struct alignas(cacheLine) Account {
        std::int64_t injected = 0;
        std::int64_t ended = 0; ///< of the injected: delivered or dropped
        Cycles lastIdle = -1;   ///< when a message last found the queue empty
        Received received;      ///< since the window opened
    };

    struct Opening {
        std::int64_t created;
        std::int64_t injected;
        std::int64_t ended;
    };

    std::vector<Account> accounts;
    std::vector<Opening> openings;
    Cycles windowStart = 0;
};

} // namespace cowsim
