#pragma once

#include "cowsim/net/PacketPort.h"
#include "cowsim/net/TrafficSource.h"

#include <deque>

namespace cowsim {

/// The packet port of a host: the queue from which its NIC pulls what a protocol or an application submits.
class QueueSource : public TrafficSource, public PacketPort {
public:
    int hostNumber() const override { return host; }
    bool reaches(int destination) const override;
    void submit(int destination, Flits bytes, std::int64_t id, Payload* cargo = nullptr,
                std::uint32_t flow = 0) override;

    const LocalMessage* peek() override { return waiting.empty() ? nullptr : &waiting.front(); }
    void pop() override;
    Volume createdBy(Cycles /*now*/) const override { return submitted; }
    bool knowsItsFuture() const override { return false; }
    void packetDelivered(Cycles now, const Packet& packet) override;
    void packetLost(Cycles now, const Packet& packet) override;

private:
    std::deque<LocalMessage> waiting;
    Volume submitted;
};

} // namespace cowsim
