#pragma once

#include "cowsim/net/PacketPort.h"
#include "cowsim/net/TrafficSource.h"

#include <deque>
#include <list>
#include <queue>

namespace cowsim {

/// The packet port of a host: the queue from which its NIC pulls what a protocol or an application submits.
class QueueSource : public TrafficSource, public PacketPort {
public:
    int hostNumber() const override { return host; }
    bool reaches(int destination) const override;
    void submit(int destination, Flits bytes, std::int64_t id, Payload* cargo = nullptr,
                std::uint32_t flow = 0) override;
    void resubmit(int destination, Flits bytes, std::int64_t id, Payload* cargo, std::uint32_t flow) override;

    const LocalMessage* peek() override;
    void pop() override;
    Volume createdBy(Cycles /*now*/) const override { return submitted; }
    bool knowsItsFuture() const override { return false; }
    void packetDelivered(Cycles now, const Packet& packet) override;
    void packetLost(Cycles now, const Packet& packet) override;

private:
    struct Resend {
        LocalMessage message;
        std::size_t submittedBefore = 0; ///< counts what has joined `waiting`
    };

    LocalMessage admit(int destination, Flits bytes, std::int64_t id, Payload* cargo, std::uint32_t flow);

    std::deque<LocalMessage> waiting;
    std::size_t takenCount = 0;                    ///< from `waiting`
    std::queue<Resend, std::list<Resend>> resends; ///< an empty list takes no memory
    bool resendIsNext = false;                     ///< a NIC may keep what peek() gave it until pop()
    Volume submitted;
};

} // namespace cowsim
