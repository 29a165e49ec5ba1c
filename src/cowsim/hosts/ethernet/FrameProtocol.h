#pragma once

#include "cowsim/hosts/ethernet/LinkScheduler.h"

namespace cowsim {

/// Messages over Ethernet frames: one ordered, reliable, flow-controlled connection to each peer,
/// striped over all the NICs that reach it. GAMMA, MultiEdge and the IP stack differ in its parameters.
class FrameProtocol : public MessageTransport {
public:
    void initialize(Stage stage) override;
    void finish() override;

    int host() const override { return onFabric() ? nics.front()->host() : address; }
    bool reaches(int other) const override;
    void send(Envelope envelope) override;

private:
    struct Connection {
        int peer = 0;
        std::vector<EthernetNic*> links;
        std::size_t turn = 0;

        std::deque<Fragment> unsent; ///< what is left of each message
        SendWindow sent;
        std::size_t queued = 0; ///< frames that are due, and have not left a NIC
        Picoseconds timeout = 0;
        int timeoutsInARow = 0;
        Picoseconds resendAt = 0;
        bool resendTimerSet = false;

        ReceiveWindow received;
        std::int64_t assembledBytes = 0;
        std::int64_t unacknowledged = 0;
        Picoseconds acknowledgeAt = 0;
        bool acknowledgeTimerSet = false;
    };

    void configure();
    void attachNics();
    bool onFabric() const { return nics.front()->link().onFabric(); }
    void connectNeighbours();
    void fitFabric();
    Connection& connectionTo(int peer);
    int coreFor(int preferred) const { return protocolCore >= 0 ? protocolCore : preferred; }
    Picoseconds chargeCall(int process);
    Picoseconds chargeSend(int core);

    void fillWindow(Connection& connection);
    void resend(Connection& connection, const std::vector<Sequence>& lost);
    void transmit(Connection& connection, Sequence sequence);
    void dequeue(Connection& connection);
    Frame* newFrame(Connection& connection);
    void watchForTimeout(Connection& connection);

    void takeFrames(int nic, const std::vector<Frame*>& arrived);
    void process(int nic, const Frame& frame);
    void reassemble(Connection& connection);
    void acknowledge(Connection& connection, int nic);
    void acknowledgeLater(Connection& connection, int nic);

    int address = 0;
    std::int64_t headerBytes = 0;
    std::int64_t fragmentBytes = 0;
    std::size_t window = 0;
    std::size_t sendQueue = 0;
    std::int64_t acknowledgeEvery = 0;
    Picoseconds acknowledgeDelay = 0;
    Picoseconds resendTimeout = 0;
    std::int64_t sendCopies = 0;
    std::int64_t receiveCopies = 0;
    Picoseconds extraCallCost = 0;
    Picoseconds extraPacketCost = 0;
    Picoseconds nicCheckCost = 0;
    bool polling = false;
    int protocolCore = -1;

    HostResources* resources = nullptr;
    LinkScheduler* scheduler = nullptr;
    std::vector<EthernetNic*> nics;
    std::map<int, Connection> connections;
    Pool<Frame> frames;

    std::int64_t bytesDelivered = 0;
    std::int64_t misplacedFragments = 0;
    std::int64_t framesResent = 0;
    std::int64_t duplicateFrames = 0;
};

} // namespace cowsim
