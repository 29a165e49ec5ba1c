#include "cowsim/myrinet/Firmware.h"

namespace cowsim {

/// The firmware recognises the marker and programs the send DMA while the rest of the packet is still
/// arriving. It never refuses a packet: a NIC that blocked would bring back the cycle that the ITB breaks.
bool Firmware::markerArrived(Cycles now, int port, Packet& packet, Flits length)
{
    const Placement placement = store(length);
    waiting[port].push({&packet, length, placement, now, placement.inPool ? now + placement.delay : never});
    tell(LogLevel::Info, packet.id, [&] {
        return "ITB: takes packet " + std::to_string(packet.id) +
               (placement.inPool ? " into the pool, ready at cycle " + std::to_string(now + placement.delay)
                                 : " into host memory, as the pool is full");
    });
    return placement.inPool;
}

/// A packet that overflowed goes through host memory, and so cannot leave before it is whole.
void Firmware::tailArrived(Cycles now, int port)
{
    Transit& newest = waiting[port].back();
    newest.ready = now + newest.placement.delay;
}

Cycles Firmware::nextReady(int port) const
{
    return waiting[port].empty() ? never : waiting[port].front().ready;
}

/// In-transit packets leave in the order of their arrival, and before the host's own.
std::optional<Firmware::Transit> Firmware::reinject(Cycles /*now*/, int port, bool /*localWaits*/)
{
    const Transit first = waiting[port].front();
    waiting[port].pop();
    return first;
}

} // namespace cowsim
