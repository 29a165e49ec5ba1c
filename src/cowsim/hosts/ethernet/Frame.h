#pragma once

#include "cowsim/hosts/Uplink.h"
#include "cowsim/hosts/ethernet/SlidingWindow.h"
#include "cowsim/net/EthernetFraming.h"

#include <algorithm>

namespace cowsim {

struct Frame final : Parcel {
    static constexpr Sequence noData = -1;

    int source = 0;
    Sequence sequence = noData;
    Fragment fragment;
    Acknowledgement acknowledgement;
    Pool<Frame>* home = nullptr;

    void release() { home->release(this); }
    std::string describe() const override
    {
        return (sequence == noData ? "acknowledgement" : "frame " + std::to_string(sequence)) + ", host " +
               std::to_string(source) + " to " + std::to_string(destination) + ", " +
               std::to_string(payloadBytes) + " B";
    }
};

/// One direction of a link, which sends frames one after another.
struct Transmitter {
    double byteTime = 0;
    Picoseconds freeAt = 0;

    /// When the last bit of a frame that is ready at `from` leaves.
    Picoseconds send(Picoseconds from, std::int64_t payloadBytes)
    {
        const Picoseconds end = std::max(from, freeAt) + timeFor(ethernet::wireBytes(payloadBytes), byteTime);
        freeAt = end + timeFor(ethernet::gap, byteTime);
        return end;
    }
};

} // namespace cowsim
