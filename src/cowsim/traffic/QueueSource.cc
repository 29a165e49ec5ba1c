#include "cowsim/traffic/QueueSource.h"

#include "cowsim/kernel/Registry.h"

#include <algorithm>

namespace cowsim {

COWSIM_MODEL(QueueSource);

bool QueueSource::reaches(int destination) const
{
    const std::vector<int>& reachable = mapper->activeHosts();
    return std::binary_search(reachable.begin(), reachable.end(), destination);
}

void QueueSource::submit(int destination, Flits bytes, std::int64_t id, Payload* cargo, std::uint32_t flow)
{
    if (!reaches(destination))
        throw InputError(context().path(), "cannot reach host " + std::to_string(destination));
    waiting.push_back({context().now() + 1, destination, bytes, id, nullptr, cargo, flow});
    ++submitted.messages;
    submitted.bytes += bytes;
    nic->sourceChanged();
}

void QueueSource::pop()
{
    waiting.pop_front();
    if (taken)
        taken();
}

void QueueSource::packetDelivered(Cycles now, const Packet& packet)
{
    if (receiver)
        receiver(now, packet);
}

void QueueSource::packetLost(Cycles now, const Packet& packet)
{
    if (lost)
        lost(now, packet);
}

} // namespace cowsim
