#pragma once

#include "cowsim/net/Endpoint.h"
#include "cowsim/net/EthernetFraming.h"

#include <string>
#include <vector>

namespace cowsim::ethernet {

/// What cables carry, and the timers of switches and NICs.
enum Kind : std::int16_t { FrameDue, Pause, Resume, Wake };

inline const char* kindName(const Message& message)
{
    constexpr const char* names[] = {"frame", "PAUSE", "resume", "wake"};
    return names[message.kind];
}

/// The frames of one packet.
struct Train {
    Packet* packet = nullptr;
    Endpoint* sender = nullptr;
    std::int32_t frames = 0;
    std::int32_t framesLeft = 0; ///< neither delivered nor dropped
    bool damaged = false;
    /// When each link of the route would be free if no other packet were there, from the injection.
    std::vector<Cycles> idealFree;
};

struct WireFrame final : Payload {
    Train* train = nullptr;
    std::int32_t number = 0;
    std::int32_t payload = 0;
    std::size_t linksPassed = 0;
    Cycles ideal = 0; ///< how long its way so far takes if no other packet is there
    int input = 0;    ///< of the switch that holds it
    Cycles ready = 0; ///< to leave that switch
    WireFrame* next = nullptr;

    std::int64_t id() const { return train->packet->id; }
    /// What it takes of a buffer.
    std::int64_t bytes() const { return wireBytes(payload) - preamble; }
    std::string name() const
    {
        const std::string packet = "packet " + std::to_string(id());
        return train->frames == 1 ? packet : "frame " + std::to_string(number) + " of " + packet;
    }
    std::string describe() const override
    {
        return "frame " + std::to_string(number) + " of " + train->packet->describe();
    }
};

/// The frames that wait for an output, linked through themselves.
struct FrameQueue {
    WireFrame* first = nullptr;
    WireFrame* last = nullptr;

    void push(WireFrame& frame)
    {
        frame.next = nullptr;
        (last != nullptr ? last->next : first) = &frame;
        last = &frame;
    }

    void pop()
    {
        first = first->next;
        if (first == nullptr)
            last = nullptr;
    }
};

} // namespace cowsim::ethernet
