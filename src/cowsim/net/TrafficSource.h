#pragma once

#include "cowsim/net/HostDirectory.h"
#include "cowsim/net/Packet.h"

#include <cstdint>

namespace cowsim {

/// A message in a host's source queue.
struct LocalMessage {
    Cycles created = 0;
    int destination = 0;
    Flits bytes = 0;
    std::int64_t id = 0;
    const Route* route = nullptr; ///< null leaves the choice to the path selector
    Payload* cargo = nullptr;     ///< the sender's own, which arrives untouched
    std::uint32_t flow = 0;       ///< tells apart the flows between two hosts, which may take different paths
};

struct Volume {
    std::int64_t messages = 0;
    std::int64_t bytes = 0;
};

/// The side of a NIC that its traffic source sees.
class SourceListener {
public:
    virtual ~SourceListener() = default;

    /// peek() may now give a different message, created in a later cycle than this one.
    virtual void sourceChanged() = 0;
};

/// A host's source queue. The NIC pulls from it, so a synthetic backlog takes no memory.
class TrafficSource : public Component {
public:
    /// Called in Stage::Discover.
    void attach(SourceListener& itsNic, HostDirectory& itsMapper, int itsHost)
    {
        nic = &itsNic;
        mapper = &itsMapper;
        host = itsHost;
    }

    /// The oldest message not yet taken, which may lie in the future; null if there is none.
    virtual const LocalMessage* peek() = 0;
    virtual void pop() = 0;
    /// Everything created up to and including this cycle, taken or not, since the last restart.
    virtual Volume createdBy(Cycles now) const = 0;
    /// Scales the warm-up.
    virtual double meanBytes() const { return 0; }
    /// Whether a load was asked for, so that silence is not the end of a finite workload.
    virtual bool isEndless() const { return false; }
    /// Cycles for which the source's load stays high or low. A run must span many of them.
    virtual double burstCycles() const { return 0; }
    /// False if messages may still come although peek() gives none.
    virtual bool knowsItsFuture() const { return true; }

    /// The tail of a packet for this host has arrived.
    virtual void packetDelivered(Cycles /*now*/, const Packet& /*packet*/) {}

    /// The fabric has dropped a packet that this host sent.
    virtual void packetLost(Cycles /*now*/, const Packet& /*packet*/) {}

protected:
    SourceListener* nic = nullptr;
    HostDirectory* mapper = nullptr;
    int host = 0;
};

} // namespace cowsim
