#pragma once

#include "cowsim/net/HostNode.h"
#include "cowsim/net/LinkMeter.h"
#include "cowsim/net/Measured.h"
#include "cowsim/net/PacketObserver.h"
#include "cowsim/net/PathSelector.h"
#include "cowsim/net/TrafficSource.h"

#include <vector>

namespace cowsim {

/// What a host's in-transit buffers saw over the window.
struct TransitUse {
    std::int64_t overflows = 0;
    std::int64_t peakBytes = 0;
};

/// The NIC of any fabric, as monitors and sources see it. It pulls messages from its sibling `source`,
/// with routes from its sibling `selector`, and hands what arrives back to the source.
class Endpoint : public HostNode, public SourceListener, public Measured {
public:
    void attach(HostDirectory& itsMapper, int itsHost) override;
    void observeWith(PacketObserver& itsObserver) { observer = &itsObserver; }
    /// A new trial starts on an empty network. A baseline router stands in for the selector.
    virtual void restart(const BaselineRouter* standIn);

    TrafficSource& trafficSource() const { return *source; }
    virtual TransitUse transitUse() const { return {}; }
    /// Of each connected port over the window, once that has closed.
    const std::vector<LinkUse>& linkUse() const { return windowUse; }
    /// The time of a byte on this host's link, which scales the warm-up.
    virtual double cyclesPerByte() const { return 1; }

    /// Ends the life of a packet that this host sent and the fabric has dropped.
    void lose(Cycles now, Packet& packet);

protected:
    /// Refuses a network without a mapper. Call it in Stage::Prepare.
    void requireMapper() const;
    /// Asks the selector, or the baseline that stands in for it.
    void chooseRoute(const LocalMessage& message, int port, Route& route);
    /// The packet for the source's oldest message, with its route from this port. The caller pops the source.
    Packet& inject(Cycles now, const LocalMessage& message, int port);
    /// Ends the life of a packet whose last byte has arrived.
    [[gnu::noinline]] void deliver(Cycles now, Packet& packet);

    TrafficSource* source = nullptr;
    PathSelector* selector = nullptr;
    const BaselineRouter* baseline = nullptr;
    PacketObserver* observer = nullptr;
    HostDirectory* mapper = nullptr;
    int host = 0;
    std::vector<LinkUse> windowUse;
};

} // namespace cowsim
