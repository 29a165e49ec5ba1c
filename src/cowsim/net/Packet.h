#pragma once

#include "cowsim/kernel/Cache.h"
#include "cowsim/kernel/Message.h"
#include "cowsim/kernel/Time.h"
#include "cowsim/net/Route.h"

#include <cstdint>
#include <string>

namespace cowsim {

/// A flit is one byte.
using Flits = std::int32_t;

constexpr Flits largestPayload = Flits{1} << 30U;

/// What a host hands to a fabric, from its injection to its delivery. A fabric may cut it into pieces.
/// Every node on the way sees this one object, and none strips its route: on Myrinet, the length that a
/// head announces tells how much of the header is gone.
struct alignas(cacheLine) Packet final : Payload {
    Route route;
    Flits wireLength = 0; ///< at injection
    Flits payloadBytes = 0;
    Cycles wireCycles = 0; ///< cables and routing delays passed so far
    Cycles itbCycles = 0;  ///< cables into in-transit NICs, and the head's stay there
    int itbs = 0;
    int source = 0;
    int destination = 0;
    std::uint32_t flow = 0;  ///< see LocalMessage
    std::uint8_t notice = 0; ///< a byte of the type field, from one Myrinet firmware to the next
    std::int64_t id = 0;     ///< given by the traffic source
    Cycles created = 0;
    Cycles injected = 0;
    Payload* cargo = nullptr; ///< see LocalMessage

    /// The first flit of what is left when `length` flits remain.
    RouteFlit leadingFlit(Flits length) const { return route.flits[wireLength - length]; }
    bool hasHeaderLeft(Flits length) const
    {
        return static_cast<std::size_t>(wireLength - length) < route.flits.size();
    }

    std::string describe() const override
    {
        return "packet " + std::to_string(id) + ", host " + std::to_string(source) + " to " +
               std::to_string(destination) + ", " + std::to_string(payloadBytes) + " B, route " +
               formatRoute(route);
    }
};

} // namespace cowsim
