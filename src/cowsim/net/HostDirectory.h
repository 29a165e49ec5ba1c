#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/kernel/Pool.h"
#include "cowsim/net/Packet.h"

#include <vector>

namespace cowsim {

/// What NICs, traffic sources and monitors ask of the mapper, on any fabric. Valid from Stage::Prepare on.
class HostDirectory : public Component {
public:
    /// All hosts, failed or cut off ones too.
    virtual int hostCount() const = 0;
    /// The hosts that take part, in rising order: those that failures have not cut off.
    virtual const std::vector<int>& activeHosts() const = 0;
    /// Whether a host's port has a working cable into the network in use.
    virtual bool portWorks(int host, int port) const = 0;
    /// Whether a working port leads to an active host. Only on rails that meet at hosts can it be false.
    virtual bool portReaches(int /*host*/, int /*port*/, int /*destination*/) const { return true; }
    /// From Stage::Start on: the highest lane on any route, plus one.
    virtual int lanesUsed() const { return 1; }
    /// Links between switches on a shortest path between two active hosts.
    virtual int distance(int source, int destination) const = 0;
    /// In Stage::Prepare: checks a route that a trace supplies, and includes it in the proof of deadlock
    /// freedom. Throws std::invalid_argument with the cause.
    virtual void admitRoute(int source, int destination, const Route& route) = 0;
    /// In Stage::Prepare: no message of this host needs its selector, so the proof leaves out its tables.
    virtual void allRoutesGiven(int host) = 0;

    /// One for all NICs, so that a recycled packet is still in the cache.
    Pool<Packet> packets;
};

using Mapper = HostDirectory; ///< its released name

} // namespace cowsim
