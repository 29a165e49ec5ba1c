#pragma once

#include "cowsim/net/Packet.h"

namespace cowsim {

/// An Endpoint whose fabric cuts packets into frames, and may drop one. That loses the whole packet, so a
/// sender that resends keeps its packets within a frame.
class FrameLimit {
public:
    virtual ~FrameLimit() = default;

    /// Valid from Stage::Prepare on.
    virtual Flits framePayload() const = 0;
};

} // namespace cowsim
