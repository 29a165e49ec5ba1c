#pragma once

#include <algorithm>
#include <cstdint>

/// The framing of IEEE 802.3, in bytes, which Ethernet cards and the Ethernet fabric share.
namespace cowsim::ethernet {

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

} // namespace cowsim::ethernet
