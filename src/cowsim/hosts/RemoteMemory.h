#pragma once

#include "cowsim/hosts/MessageTransport.h"

namespace cowsim {

/// A transport that can also read another host's memory, with no help from that host's CPU.
class RemoteMemory : public MessageTransport {
public:
    /// Reads `bytes` from `destination`. The process gets the envelope back when they are in its memory.
    virtual void get(Envelope envelope) = 0;
};

} // namespace cowsim
