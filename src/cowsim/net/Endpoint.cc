#include "cowsim/net/Endpoint.h"

#include <cassert>

namespace cowsim {

void Endpoint::attach(HostDirectory& itsMapper, int itsHost)
{
    mapper = &itsMapper;
    host = itsHost;
    source = &find<TrafficSource>("^.source", "a traffic source");
    selector = &find<PathSelector>("^.selector", "a path selector");
    source->attach(*this, itsMapper, host);
    selector->attach(itsMapper, host);
}

void Endpoint::requireMapper() const
{
    if (mapper == nullptr)
        throw InputError(context().path(), "the network has no mapper; extend MyrinetBase");
}

void Endpoint::restart(const BaselineRouter* standIn)
{
    baseline = standIn;
    selector->restart();
}

void Endpoint::chooseRoute(const LocalMessage& message, int port, Route& route)
{
    route.sourcePort = port;
    route.flits.clear();
    if (baseline != nullptr)
        baseline->baselineRoute(host, message.destination, route);
    else
        selector->selectRoute(message.destination, message.bytes, route);
}

Packet& Endpoint::inject(Cycles now, const LocalMessage& message, int port)
{
    Packet& packet = *mapper->packets.acquire();
    if (message.route != nullptr)
        packet.route = *message.route;
    else
        chooseRoute(message, port, packet.route);
    packet.payloadBytes = message.bytes;
    packet.wireCycles = 0;
    packet.itbCycles = 0;
    packet.itbs = 0;
    packet.source = host;
    packet.destination = message.destination;
    packet.flow = message.flow;
    packet.id = message.id;
    packet.created = message.created;
    packet.injected = now;
    packet.cargo = message.cargo;
    if (observer != nullptr)
        observer->packetInjected(now, packet);
    tell(LogLevel::Info, packet.id, [&] {
        const Cycles waited = now - packet.created;
        return "injects " + packet.describe() +
               (waited > 0 ? ", after " + std::to_string(waited) + " cycles in the host's queue" : "");
    });
    return packet;
}

void Endpoint::deliver(Cycles now, Packet& packet)
{
    assert(packet.destination == host);
    tell(LogLevel::Info, packet.id, [&] {
        return "delivers packet " + std::to_string(packet.id) + ", " + std::to_string(now - packet.injected) +
               " cycles after its injection";
    });
    if (observer != nullptr)
        observer->packetDelivered(now, packet);
    source->packetDelivered(now, packet);
    mapper->packets.release(&packet);
}

void Endpoint::lose(Cycles now, Packet& packet)
{
    if (observer != nullptr)
        observer->packetDropped(now, packet);
    source->packetLost(now, packet);
    mapper->packets.release(&packet);
}

} // namespace cowsim
