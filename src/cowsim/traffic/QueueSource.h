#pragma once

#include "cowsim/myrinet/TrafficSource.h"

#include <deque>
#include <functional>

namespace cowsim {

/// Lets an application or a protocol stack send and receive through a Myrinet NIC.
class QueueSource : public TrafficSource {
public:
    using Receiver = std::function<void(Cycles now, const Packet& packet)>;

    /// Valid from Stage::Prepare on.
    int hostNumber() const { return host; }

    /// The message joins the source queue in the next cycle. `id` comes back in Packet::id.
    void submit(int destination, Flits bytes, std::int64_t id);
    /// Called when the tail of a packet for this host arrives.
    void onDelivery(Receiver handler) { receiver = std::move(handler); }
    /// Called when the NIC takes a message, so that a sender can keep the queue short.
    void onTaken(std::function<void()> handler) { taken = std::move(handler); }

    const LocalMessage* peek() override { return waiting.empty() ? nullptr : &waiting.front(); }
    void pop() override;
    Volume createdBy(Cycles /*now*/) const override { return submitted; }
    bool knowsItsFuture() const override { return false; }
    void packetDelivered(Cycles now, const Packet& packet) override;

private:
    std::deque<LocalMessage> waiting;
    Volume submitted;
    Receiver receiver;
    std::function<void()> taken;
};

} // namespace cowsim
