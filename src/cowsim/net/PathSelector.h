#pragma once

#include "cowsim/net/HostDirectory.h"
#include "cowsim/net/Packet.h"

namespace cowsim {

/// The firmware's choice of a route for each of the host's own messages.
class PathSelector : public Component {
public:
    /// Called in Stage::Discover; route tables are asked for in Stage::Prepare.
    virtual void attach(HostDirectory& mapper, int host) = 0;

    /// Appends the header to `route.flits`, which is empty; `route.sourcePort` is given, and works.
    virtual void selectRoute(int destination, Flits payloadBytes, Route& route) = 0;

    /// Whether packetSent() is wanted. It costs the NIC an event for each packet.
    virtual bool observesInjection() const { return false; }
    /// A packet that this host injected has been sent whole.
    virtual void packetSent(Cycles /*injectionDelay*/, Flits /*length*/) {}

    /// A new trial starts on an empty network: forget what was learnt, and rewind random streams.
    virtual void restart() {}
};

/// A mapper that can also stand in for the selectors with plain up*/down*, which gives the reference
/// for "low load".
class BaselineRouter {
public:
    virtual ~BaselineRouter() = default;

    /// In Stage::Prepare, if baselineRoute() will be called.
    virtual void prepareBaseline() = 0;
    /// As PathSelector::selectRoute() under UD.
    virtual void baselineRoute(int source, int destination, Route& route) const = 0;
};

} // namespace cowsim
