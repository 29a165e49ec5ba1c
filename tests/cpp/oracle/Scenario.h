#pragma once

#include "cowsim/net/Route.h"

#include <cstdint>
#include <vector>

namespace oracle {

using Cycle = std::int64_t;

/// A network, its timing and a routed trace. Nodes are numbered switches first, then hosts.
struct Scenario {
    struct End {
        int node;
        int port;
    };

    struct Cable {
        End a;
        End b;
        int delay;
        int gbps = 0; ///< on InfiniBand
    };

    struct Message {
        Cycle created;
        int source;
        int destination;
        int bytes;
        cowsim::Route route;
    };

    struct Infiniband {
        int lanes = 0; ///< none makes the network Myrinet
        int mtu = 0;
        int headerBytes = 0;
        int block = 0;
        int portBuffer = 0;
        bool fifo = false;
    };

    int switches = 0;
    std::vector<int> ports; ///< of each node
    std::vector<Cable> cables;
    std::vector<Message> messages;

    int routingDelay = 24;
    int stopMark = 56;
    int goMark = 40;
    int itbDelay = 76;
    int trailer = 3;
    int pool = 512 * 1024;
    int overflowDelay = 320;
    Infiniband infiniband;

    int nodes() const { return static_cast<int>(ports.size()); }
};

/// Cycles are -1 for what never happened.
struct PacketTimes {
    Cycle injected = -1;
    Cycle delivered = -1;

    bool operator==(const PacketTimes& other) const
    {
        return injected == other.injected && delivered == other.delivered;
    }
};

} // namespace oracle
