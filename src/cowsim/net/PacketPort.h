#pragma once

#include "cowsim/net/Packet.h"

#include <functional>

namespace cowsim {

/// How a host sends and receives packets, on whichever fabric. Valid from Stage::Prepare on.
class PacketPort {
public:
    using Receiver = std::function<void(Cycles now, const Packet& packet)>;

    virtual ~PacketPort() = default;

    virtual int hostNumber() const = 0;
    virtual bool reaches(int destination) const = 0;
    /// The packet joins the NIC's queue in the next cycle. `id`, `cargo` and `flow` come back in the Packet.
    virtual void submit(int destination, Flits bytes, std::int64_t id, Payload* cargo = nullptr,
                        std::uint32_t flow = 0) = 0;
    /// Likewise for a packet that was lost. It passes all that wait but the first, and onTaken() skips it.
    virtual void resubmit(int destination, Flits bytes, std::int64_t id, Payload* cargo,
                          std::uint32_t flow) = 0;

    /// Called when the tail of a packet for this host arrives.
    void onDelivery(Receiver handler) { receiver = std::move(handler); }
    /// Called when the NIC takes a packet, so that a sender can keep the queue short.
    void onTaken(std::function<void()> handler) { taken = std::move(handler); }
    /// Called when the fabric drops a packet of this host, so that its cargo can be freed.
    void onLoss(Receiver handler) { lost = std::move(handler); }

protected:
    Receiver receiver;
    std::function<void()> taken;
    Receiver lost;
};

} // namespace cowsim
