#pragma once

#include "cowsim/ethernet/WireFrame.h"

namespace cowsim::ethernet {

/// What all the switches and NICs of one Ethernet agree on, and the memory of its frames. It has no events.
class Lan : public Component {
public:
    void initialize(Stage stage) override;
    void finish() override;

    double rateOf(const Link& link) const { return link.gbps != 0 ? link.gbps : defaultGbps; }
    Flits mtu() const { return largestFramePayload; }
    bool pauses() const { return pause; }

    /// Ends the life of a frame. Returns its packet if that has now arrived whole. A packet that lacks a
    /// frame is lost when the last of the others has gone.
    Packet* retire(Cycles now, WireFrame& frame, bool dropped);

    Pool<WireFrame> frames;
    Pool<Train> trains;
    std::int64_t pausesSent = 0;

private:
    double defaultGbps = 0;
    Flits largestFramePayload = 0;
    bool pause = false;
    std::int64_t framesDelivered = 0;
    std::int64_t framesDropped = 0;
};

/// A switch or a NIC. The Lan finds it in Stage::Discover.
class LanMember {
public:
    virtual ~LanMember() = default;

protected:
    friend class Lan;

    /// Refuses a member that no Lan has found, or that is cabled to another fabric.
    void requireLan(const Component& self) const;

    Lan* lan = nullptr;
};

} // namespace cowsim::ethernet
