#pragma once

#include "cowsim/hosts/ethernet/SlidingWindow.h"

#include <algorithm>

namespace cowsim {

/// The framing of IEEE 802.3, in bytes.
namespace ethernet {
constexpr std::int64_t preamble = 8;
constexpr std::int64_t header = 14;
constexpr std::int64_t leastPayload = 46;
constexpr std::int64_t checksum = 4;
constexpr std::int64_t gap = 12;

/// From the start of the preamble to the end of the checksum.
constexpr std::int64_t wireBytes(std::int64_t payload)
{
    return preamble + header + std::max(payload, leastPayload) + checksum;
}
} // namespace ethernet

struct Frame final : Payload {
    static constexpr Sequence noData = -1;

    int source = 0;
    int destination = 0;
    std::int64_t payloadBytes = 0; ///< the protocol's header and the fragment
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
