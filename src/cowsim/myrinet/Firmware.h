#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/net/Packet.h"

#include <cstdint>

namespace cowsim {

/// Stores a NIC's in-transit packets and says when they may leave.
class Firmware : public Component {
public:
    struct Placement {
        bool inPool = true; ///< if so the delay counts from the marker's arrival, else from the tail's
        Cycles delay = 1;
    };

    /// A marker has arrived, with `length` flits behind it.
    virtual Placement store(Flits length) = 0;
    /// The tail of a packet in the pool has left.
    virtual void release(Flits length) = 0;

    /// Over the window.
    virtual std::int64_t overflows() const = 0;
    virtual std::int64_t peakOccupancy() const = 0;
};

} // namespace cowsim
