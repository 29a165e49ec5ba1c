#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/net/Packet.h"

namespace cowsim {

/// Judges from what one NIC sees whether the network is congested. See PathSelector for the events.
class Detector : public Component {
public:
    virtual bool isCongested() const = 0;
    virtual void packetSent(Cycles injectionDelay, Flits length) = 0;
    virtual void restart() = 0;
};

} // namespace cowsim
