#pragma once

#include "cowsim/infiniband/Steering.h"
#include "cowsim/infiniband/Subnet.h"

#include <optional>

namespace cowsim::infiniband {

/// A channel adapter. It cuts messages at the MTU, puts them together again, and holds packets in transit.
class InfinibandNic : public Endpoint, public Node {
public:
    void initialize(Stage stage) override;
    void receive(Cycles now, int port, const Message& message) override;
    void decide(Cycles now) override;
    void sourceChanged() override;
    void restart(const BaselineRouter* standIn) override;
    TransitUse transitUse() const override { return {0, poolPeak}; }
    double cyclesPerByte() const override;

    void join(Subnet& itsSubnet) override { subnet = &itsSubnet; }
    Transmitter& transmitter(int port) override { return ports[port].out; }
    std::int32_t laneBlocks() const override { return Transmitter::unlimited; }
    Cycles headDelay() const override { return 0; }
    void fail(Cycles now, int port) override;

    void openWindow(Cycles now) override;
    void closeWindow(Cycles now) override;
    std::optional<PortReading> readPort(int port, Cycles now) const override;
    void refreshDisplay() override;
    const char* messageName(int /*port*/, const Message& message) const override { return kindName(message); }

private:
    struct Port {
        WirePacket* arrived = nullptr;  ///< in this cycle: the tail of one for this host
        WirePacket* entering = nullptr; ///< likewise, the head of one in transit
        PacketQueue transits;
        std::int32_t leavingBytes = 0; ///< of the in-transit packet that is being sent
        Cycles wake = never;
        Cycles cableIn = 0;
        Cycles peerHeadDelay = 0;
        bool works = false;

        Packet* message = nullptr; ///< the one that is partly sent
        Reassembly* whole = nullptr;
        const Steering* steering = nullptr;
        Flits unsent = 0;
        int nextPart = 0;
        Cycles timeSent = 0; ///< that its earlier packets took on the link

        Transmitter out;
        /// The route for the source's oldest message, which gives the lane that it needs credits for.
        Route nextRoute;
        std::optional<std::int64_t> routedId;
    };

    void connectPorts();
    void takeArrivals(Cycles now, Port& port);
    void receiveTail(Cycles now, Port& port, WirePacket& packet);
    void changePool(std::int64_t bytes);
    void pullFromSource(Cycles now);
    void dropUnroutable(Cycles now);
    bool localMayUse(int index) const;

    bool serve(Cycles now, int index);
    bool hasCredits(Cycles now, int index, int lane, std::int32_t blocks, std::int64_t id);
    void forwardTransit(Cycles now, int index);
    bool beginMessage(Cycles now, int index);
    void sendNextPart(Cycles now, int index);
    void start(Cycles now, int index, WirePacket& packet, int lane);
    void scheduleWake(Cycles now, int index);

    std::int32_t blocksOfFirst(Flits bytes) const
    {
        return subnet->blocksOf(subnet->wireBytesOf(std::min(bytes, subnet->mtu())));
    }

    std::vector<Port> ports;
    Subnet* subnet = nullptr;
    const LocalMessage* nextLocal = nullptr;
    const SteeringSource* steered = nullptr;
    Cycles sourceWake = never;
    Cycles itbDelay = 0;
    std::int64_t poolBytes = 0;
    std::int64_t poolPeak = 0;
    Signal poolSignal;
    Cycles windowStart = 0;
    bool hasLanes = false;
    bool windowOpen = false;
    bool windowClosed = false;
};

} // namespace cowsim::infiniband
