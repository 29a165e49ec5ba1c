#pragma once

#include "cowsim/net/Packet.h"

namespace cowsim {

/// Sees every packet enter and leave the network, in no particular order within a cycle.
class PacketObserver {
public:
    virtual ~PacketObserver() = default;

    virtual void packetInjected(Cycles now, const Packet& packet) = 0;
    virtual void packetDelivered(Cycles now, const Packet& packet) = 0;
    virtual void packetDropped(Cycles /*now*/, const Packet& /*packet*/) {}
};

} // namespace cowsim
