#pragma once

#include "cowsim/ethernet/Lan.h"
#include "cowsim/net/LinkMeter.h"

namespace cowsim::ethernet {

/// The sending side of a port of a switch or a NIC.
class Egress {
public:
    void connect(Context& itsContext, int itsPort, const Lan& lan);

    double gbps() const { return rate; }
    /// After the gap that follows the last frame.
    Cycles freeAt() const { return free; }
    bool isPaused() const { return paused; }
    /// A PAUSE or its end arrives. A frame that has started is finished.
    void setPaused(Cycles now, bool pause);
    /// The far end hears of the frame when its last bit has arrived.
    void start(Cycles now, WireFrame& frame);
    /// Sets the node's timer for this port, unless it is set for that cycle already.
    void wakeAt(Cycles cycle);

    void openWindow(Cycles now);
    LinkUse closeWindow(Cycles now) const;
    PortReading read(Cycles now, std::int64_t bufferBytes) const;

private:
    Cycles timeOf(std::int64_t bytes) const;
    Cycles unsent(Cycles now) const { return std::max<Cycles>(0, free - now - 1); }

    Context* context = nullptr;
    int port = 0;
    double rate = 0;
    Cycles cable = 0;
    Cycles free = 0;
    Cycles wake = never;
    bool paused = false;
    LinkMeter meter;
    Cycles windowStart = 0;
};

} // namespace cowsim::ethernet
