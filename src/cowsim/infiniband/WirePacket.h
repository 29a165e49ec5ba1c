#pragma once

#include "cowsim/net/Packet.h"

namespace cowsim::infiniband {

class Steering;

/// What the packets of one message share, if it has several.
struct Reassembly {
    int missing = 0;
    bool damaged = false; ///< one of them was dropped
};

/// One packet on the wire: a message, which the rest of cowsim calls a Packet, or a part of one.
struct alignas(cacheLine) WirePacket final : Payload {
    const RouteFlit* step = nullptr; ///< the next one of its route
    const RouteFlit* routeEnd = nullptr;
    WirePacket* next = nullptr; ///< in its queue
    double gbps = 0;            ///< of the link that it was last routed to
    Cycles duration = 0;        ///< its time on that link
    Cycles wireCycles = 0;      ///< see Packet
    std::int32_t wireBytes = 0;
    std::int32_t blocks = 0;
    std::int16_t inPort = 0; ///< of the switch that it is in
    std::uint8_t lane = 0;   ///< on the link that it last started on
    RouteFlit exit = 0;      ///< its way out of that switch, once known

    Cycles headArrived = 0;
    Packet* message = nullptr;
    Reassembly* whole = nullptr;
    Cycles itbCycles = 0;
    int itbs = 0;
    int part = 0; ///< its place in the message, from 0

    const Steering* steering = nullptr; ///< extends `ownRoute` whenever the steps run out in a switch
    int nextSwitch = 0;                 ///< for the steering
    int refusals = 0;                   ///< how often the steering has held it back
    std::vector<RouteFlit> ownRoute;

    /// Orders the requests for an output.
    int inputKey() const { return inPort * (maxLanes + 1) + lane; }

    std::string name() const
    {
        const std::string packet = "packet " + std::to_string(message->id);
        return whole == nullptr ? packet : "part " + std::to_string(part + 1) + " of " + packet;
    }

    std::string describe() const override
    {
        return name() + ", " + std::to_string(wireBytes) + " B on lane " + std::to_string(lane) + "; " +
               message->describe();
    }
};

/// A first-in first-out queue that needs no memory of its own.
struct PacketQueue {
    WirePacket* first = nullptr;
    WirePacket* last = nullptr;

    bool empty() const { return first == nullptr; }

    void push(WirePacket& packet)
    {
        packet.next = nullptr;
        (empty() ? first : last->next) = &packet;
        last = &packet;
    }

    WirePacket& pop()
    {
        WirePacket& packet = *first;
        first = packet.next;
        return packet;
    }
};

} // namespace cowsim::infiniband
