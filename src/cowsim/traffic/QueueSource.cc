#include "cowsim/traffic/QueueSource.h"

#include "cowsim/kernel/Registry.h"

#include <algorithm>

namespace cowsim {

COWSIM_MODEL(QueueSource);

void QueueSource::submit(int destination, Flits bytes, std::int64_t id)
{
    const std::vector<int>& reachable = mapper->activeHosts();
    if (!std::binary_search(reachable.begin(), reachable.end(), destination))
        throw InputError(context().path(), "cannot reach host " + std::to_string(destination));
    waiting.push_back({context().now() + 1, destination, bytes, id, nullptr});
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

} // namespace cowsim
