#pragma once

#include "cowsim/infiniband/LaneRequests.h"
#include "cowsim/infiniband/LaneWeights.h"
#include "cowsim/infiniband/Steering.h"
#include "cowsim/infiniband/Subnet.h"
#include "cowsim/net/SwitchNode.h"

#include <optional>

namespace cowsim::infiniband {

/// A virtual cut-through switch with lanes and credits. It hears of a packet one switch delay after its
/// head, so a packet that meets no other costs one event.
class InfinibandSwitch : public SwitchNode, public Node, public Measured, public OutputQueues {
public:
    void initialize(Stage stage) override;
    void receive(Cycles now, int port, const Message& message) override;
    void decide(Cycles now) override;
    void restart() override;
    std::optional<std::string> findDeadlock(const std::vector<SwitchNode*>& switches,
                                            Cycles now) const override;

    void join(Subnet& itsSubnet) override { subnet = &itsSubnet; }
    Transmitter& transmitter(int port) override { return ports[port].out; }
    std::int32_t laneBlocks() const override;
    Cycles headDelay() const override { return switchDelay; }
    void fail(Cycles now, int port) override;

    int laneCount() const override { return lanes; }
    std::int64_t load(int port, int lane) override { return ports[port].out.laneBlocks() - room(port, lane); }
    std::int64_t room(int port, int lane) override
    {
        if (ports[port].out.isDown())
            return -std::int64_t{Transmitter::unlimited};
        return ports[port].out.creditsAt(context().now(), lane) - requestsFor(port, lane).waitingBlocks;
    }
    Random& random() override { return draws; }

    void openWindow(Cycles now) override;
    void closeWindow(Cycles now) override;
    std::optional<PortReading> readPort(int port, Cycles now) const override;
    void refreshDisplay() override;
    const char* messageName(int /*port*/, const Message& message) const override { return kindName(message); }

private:
    friend class CreditLoopFinder;

    struct alignas(cacheLine) Port {
        Transmitter* upstream = nullptr; ///< the far end's, which gets this input's credits
        Cycles cableIn = 0;
        Cycles cableOut = 0;
        Cycles peerHeadDelay = 0;
        Cycles wake = never;
        std::int32_t waitingBytes = 0;     ///< in this input
        std::uint16_t requestingLanes = 0; ///< a bit for each
        std::int16_t lastLane = -1;
        bool due = false;
        Transmitter out;
    };

    /// One lane of an input under `fifo`.
    struct Fifo {
        WirePacket* first = nullptr; ///< until it starts
        Cycles tailLeaves = 0;       ///< of the last one that started
        PacketQueue behind;
    };

    /// Kept only while somebody listens.
    struct PortStory {
        std::string holder;
        std::vector<const WirePacket*> toldToWait;
    };

    void configure();
    void configureWeights();
    void connectPorts();

    LaneRequests& requestsFor(int port, int lane) { return requests[port * lanes + lane]; }
    const LaneRequests& requestsFor(int port, int lane) const { return requests[port * lanes + lane]; }
    Fifo& fifoOf(const WirePacket& packet) { return fifos[packet.inPort * lanes + packet.lane]; }

    void arrive(Cycles now, int port, WirePacket& packet);
    bool route(Cycles now, WirePacket& packet);
    bool steer(Cycles now, WirePacket& packet);
    bool startAtOnce(Cycles now, WirePacket& packet);
    void request(WirePacket& packet);
    void markDue(int port);
    void arbitrate(Cycles now, int port);
    int nextLaneInTurn(Cycles now, int port);
    int nextLaneByWeight(Cycles now, int port);
    void start(Cycles now, WirePacket& packet);
    void freeInput(Cycles now, const WirePacket& packet, Cycles duration);
    void wakeAt(int port, Cycles wake);

    void tellArrival(const WirePacket& packet) const;
    void tellStart(const WirePacket& packet);
    void tellWaits(Cycles now, int port);
    std::string describePort(int port);

    std::vector<WirePacket*> unrouted; ///< those that came to the front of their input in this cycle
    std::vector<int> duePorts;
    std::vector<Port> ports;
    std::vector<LaneRequests> requests; ///< by output and lane
    Subnet* subnet = nullptr;
    Cycles switchDelay = 0;
    int lanes = 0;
    bool isFifo = false;
    bool booksCredits = false;
    std::optional<LaneWeights> weights;
    std::vector<LaneWeights::State> weightStates;
    std::vector<Fifo> fifos;           ///< by input and lane
    std::vector<PacketQueue> heldBack; ///< by input: those that the steering has yet to let in
    std::vector<PortStory> stories;
    Random draws;
    std::int64_t portBuffer = 0;
    Cycles windowStart = 0;
};

} // namespace cowsim::infiniband
