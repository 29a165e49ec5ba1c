#pragma once

#include "cowsim/kernel/Message.h"

#include <cstdint>

namespace cowsim {

/// What a cable carries, as Message::kind. Flits are implied: after a Head, one arrives in every cycle
/// in which the link is not paused, until the announced length is in.
enum Symbol : std::int16_t {
    Head,   ///< payload is the Packet, value its length on this cable
    Pause,  ///< no flit arrives from this cycle on
    Resume, ///< flits arrive again from this cycle on
    Stop,
    Go,
};

inline const char* symbolName(int port, const Message& message)
{
    if (port == timerPort)
        return "wake";
    switch (message.kind) {
    case Head: return "head";
    case Pause: return "pause";
    case Resume: return "resume";
    case Stop: return "STOP";
    default: return "GO";
    }
}

} // namespace cowsim
