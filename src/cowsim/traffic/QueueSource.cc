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

LocalMessage QueueSource::admit(int destination, Flits bytes, std::int64_t id, Payload* cargo,
                                std::uint32_t flow)
{
    if (!reaches(destination))
        throw InputError(context().path(), "cannot reach host " + std::to_string(destination));
    ++submitted.messages;
    submitted.bytes += bytes;
    return {context().now() + 1, destination, bytes, id, nullptr, cargo, flow};
}

void QueueSource::submit(int destination, Flits bytes, std::int64_t id, Payload* cargo, std::uint32_t flow)
{
    waiting.push_back(admit(destination, bytes, id, cargo, flow));
    nic->sourceChanged();
}

void QueueSource::resubmit(int destination, Flits bytes, std::int64_t id, Payload* cargo, std::uint32_t flow)
{
    resends.push({admit(destination, bytes, id, cargo, flow), takenCount + waiting.size()});
    resendIsNext = resendIsNext || waiting.empty();
    nic->sourceChanged();
}

const LocalMessage* QueueSource::peek()
{
    if (resendIsNext)
        return &resends.front().message;
    return waiting.empty() ? nullptr : &waiting.front();
}

void QueueSource::pop()
{
    const bool wasResend = resendIsNext;
    if (wasResend)
        resends.pop();
    else {
        waiting.pop_front();
        ++takenCount;
    }
    // One of this very cycle passes nothing yet, or it would matter whether the host or the NIC ran first.
    resendIsNext = !resends.empty() && (resends.front().message.created <= context().now() ||
                                        resends.front().submittedBefore == takenCount);
    if (taken && !wasResend)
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
