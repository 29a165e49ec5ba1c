#pragma once

#include "cowsim/infiniband/Transmitter.h"
#include "cowsim/net/Endpoint.h"

namespace cowsim::infiniband {

class Subnet;

/// What cables carry, and the timers of switches and NICs.
enum Kind : std::int16_t { PacketDue, CreditsDue, PortTimer, ReadyTimer, TailTimer, SteerTimer, SourceTimer };

const char* kindName(const Message& message);

inline Message creditsMessage(int lane, std::int32_t blocks)
{
    return {CreditsDue, blocks * (maxLanes + 1) + lane};
}

inline int laneOfCredits(const Message& message)
{
    return message.value % (maxLanes + 1);
}

inline std::int32_t blocksOfCredits(const Message& message)
{
    return message.value / (maxLanes + 1);
}

/// What the other end of a cable needs of a switch or a NIC.
class Node {
public:
    virtual ~Node() = default;

    virtual void join(Subnet& subnet) = 0;
    virtual Transmitter& transmitter(int port) = 0;
    /// Of each lane of each input. From Stage::Start on.
    virtual std::int32_t laneBlocks() const = 0;
    /// How long after a packet's head this node first needs to hear of it.
    virtual Cycles headDelay() const = 0;
    /// At the end of a cycle: the port's cable carries no further packet.
    virtual void fail(Cycles now, int port) = 0;
};

/// What all the switches and NICs of one fabric agree on, and the memory of its packets. It has no events.
class Subnet : public Component {
public:
    void initialize(Stage stage) override;
    void finish() override;

    /// From Stage::Start on.
    int lanes() const { return givenLanes != 0 ? givenLanes : lanesUsed(); }
    int lanesUsed() const { return mapper->lanesUsed(); }
    double rateOf(const Link& link) const { return link.gbps != 0 ? link.gbps : defaultGbps; }
    std::int32_t mtu() const { return largestPacket; }
    std::int32_t wireBytesOf(std::int32_t payload) const { return payload + headerBytes; }
    std::int32_t blocksOf(std::int32_t wireBytes) const { return (wireBytes + blockBytes - 1) / blockBytes; }
    std::int32_t creditBlock() const { return blockBytes; }
    bool sendsEveryCredit() const { return everyCredit; }

    /// Gives the transmitter of a node's port its rate and its credits, and returns the node at the far
    /// end. Null without a cable. In Stage::Start.
    Node* connect(const Component& node, int port, Transmitter& transmitter) const;

    /// Ends the life of a packet. True if its message is now complete, and the caller must deliver that.
    bool retire(Cycles now, WirePacket& packet, bool dropped)
    {
        ++(dropped ? packetsDropped : packetsDelivered);
        packets.release(&packet);
        if (packet.whole != nullptr) {
            dropped = packet.whole->damaged = packet.whole->damaged || dropped;
            if (--packet.whole->missing > 0)
                return false;
            reassemblies.release(packet.whole);
        }
        if (dropped)
            endpoints[packet.message->source]->lose(now, *packet.message);
        return !dropped;
    }

    /// Empty until new routes follow a failure. Then it says where they lead.
    std::function<bool(int host, int port, int destination)> reaches;

    Pool<WirePacket> packets;
    Pool<Reassembly> reassemblies;

private:
    std::int64_t packetsDelivered = 0;
    std::int64_t packetsDropped = 0;
    std::vector<Endpoint*> endpoints; ///< by host
    const HostDirectory* mapper = nullptr;
    double defaultGbps = 0;
    std::int32_t largestPacket = 0;
    std::int32_t headerBytes = 0;
    std::int32_t blockBytes = 0;
    int givenLanes = 0;
    bool everyCredit = false;
};

/// Refuses a node that no subnet has found.
void requireSubnet(const Component& node, const Subnet* subnet);

} // namespace cowsim::infiniband
