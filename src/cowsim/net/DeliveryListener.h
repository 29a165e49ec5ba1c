#pragma once

#include "cowsim/net/Packet.h"

namespace cowsim {

/// A traffic source that the monitor tells when the packets that it sent arrive.
class DeliveryListener {
public:
    virtual ~DeliveryListener() = default;

    virtual void ownPacketDelivered(Cycles now, const Packet& packet) = 0;
};

} // namespace cowsim
