#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/kernel/RingQueue.h"
#include "cowsim/net/Packet.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace cowsim {

/// The in-transit buffer mechanism of Flich et al. The NIC moves the flits, and asks its firmware at each
/// step of a packet that only passes through. A subclass must say where packets are stored, and may
/// replace any other step.
class Firmware : public Component {
public:
    struct Placement {
        bool inPool = true; ///< if so the delay counts from the marker's arrival, else from the tail's
        Cycles delay = 1;
    };

    /// A packet that has left the network here, and is to go back in.
    struct Transit {
        Packet* packet = nullptr;
        Flits length = 0; ///< without the marker
        Placement placement;
        Cycles markerArrived = 0;
        Cycles ready = never;
    };

    /// Called in Stage::Discover.
    void servePorts(int count) { waiting.resize(count); }

    /// Each switch has taken its byte of the route. If more of it is left, a marker comes first.
    static bool isInTransit(const Packet& packet, Flits length) { return packet.hasHeaderLeft(length); }
    /// The marker is stripped, and `length` flits follow. True if the packet may cut through; if not,
    /// tailArrived() will be called.
    virtual bool markerArrived(Cycles now, int port, Packet& packet, Flits length);
    virtual void tailArrived(Cycles now, int port);
    /// From which cycle reinject() has something for this port. Asked after each other call.
    virtual Cycles nextReady(int port) const;
    /// The port is free, and nextReady() has come. Nothing lets the host's own message go first.
    virtual std::optional<Transit> reinject(Cycles now, int port, bool localWaits);

    /// Whether the next three calls are wanted, which cost the NIC time for each of the host's own packets.
    virtual bool pacesHost() const { return false; }
    /// From which cycle the host may send a packet of its own.
    virtual Cycles nextLocal() const { return 0; }
    virtual void localLeaves(Cycles /*now*/, Packet& /*packet*/) {}
    virtual void localArrived(Cycles /*now*/, const Packet& /*packet*/) {}
    /// A new trial starts on an empty network.
    virtual void restart() {}

    /// Finds room for a packet of `length` flits.
    virtual Placement store(Flits length) = 0;
    /// The tail of a packet in the pool has left.
    virtual void release(Flits length) = 0;

    /// Over the window.
    virtual std::int64_t overflows() const = 0;
    virtual std::int64_t peakOccupancy() const = 0;

protected:
    std::vector<RingQueue<Transit>> waiting; ///< for each port, in the order of their markers
};

} // namespace cowsim
