#include <inet/common/ProtocolTag_m.h>
#include <inet/common/Simsignals.h>
#include <inet/common/packet/Packet.h>
#include <inet/linklayer/ethernet/common/Ethernet.h>
#include <inet/linklayer/ethernet/common/EthernetControlFrame_m.h>
#include <inet/linklayer/ethernet/common/EthernetMacHeader_m.h>
#include <inet/networklayer/common/NetworkInterface.h>

#include <deque>
#include <memory>
#include <utility>
#include <vector>

namespace cowsim::inet_ext {

using namespace omnetpp;

/// The inside of a full-duplex repeater: input FIFOs that take turns on one bus, kept from overflowing by
/// PAUSE.
class RepeaterBus : public cSimpleModule {
public:
    ~RepeaterBus() override { cancelEvent(&busFree); }

protected:
    void initialize() override
    {
        inputs = std::vector<Input>(gateSize("in"));
        bitRate = par("bitrate");
        fifoBytes = par("fifoSize");
        pauseMark = par("pauseMark");
        resumeMark = par("resumeMark");
        if (bitRate <= 0 || resumeMark < 0 || resumeMark > pauseMark || pauseMark > fifoBytes)
            throw cRuntimeError("needs bitrate > 0 and 0 <= resumeMark <= pauseMark <= fifoSize");
        pauseSignal = registerSignal("pauseSent");
    }

    void handleMessage(cMessage* message) override
    {
        if (message != &busFree)
            store(message->getArrivalGate()->getIndex(), check_and_cast<inet::Packet*>(message));
        if (!busFree.isScheduled())
            arbitrate();
    }

private:
    struct Input {
        std::deque<std::unique_ptr<inet::Packet>> frames;
        std::int64_t bytes = 0;
        bool paused = false;
        int reminders = 0; ///< coming frames that are to be answered with another resume
    };

    static constexpr int longestPause = 0xffff;
    // INET's MACs stay paused after a PAUSE of 0 units.
    static constexpr int shortestPause = 1;

    int portCount() const { return static_cast<int>(inputs.size()); }

    void store(int port, inet::Packet* arrived)
    {
        std::unique_ptr<inet::Packet> frame(arrived);
        Input& input = inputs[port];
        if (input.bytes + frame->getByteLength() > fifoBytes) {
            inet::PacketDropDetails details;
            details.setReason(inet::QUEUE_OVERFLOW);
            emit(inet::packetDroppedSignal, frame.get(), &details);
            return;
        }
        input.bytes += frame->getByteLength();
        input.frames.push_back(std::move(frame));
        const bool justResumed = input.reminders > 0;
        if (justResumed)
            --input.reminders;
        if (input.bytes > pauseMark && !input.paused) {
            input.paused = true;
            emit(pauseSignal, 1L);
            sendPause(port, longestPause);
        } else if (justResumed) {
            // An INET MAC that got the pause in the gap after its last frame obeys it after its next one,
            // even if it was resumed in between.
            sendPause(port, shortestPause);
        }
    }

    void arbitrate()
    {
        for (int step = 1; step <= portCount(); ++step) {
            const int port = (lastWinner + step) % portCount();
            if (!inputs[port].frames.empty()) {
                lastWinner = port;
                repeatFrom(port);
                return;
            }
        }
    }

    void repeatFrom(int port)
    {
        Input& input = inputs[port];
        const std::unique_ptr<inet::Packet> frame = std::move(input.frames.front());
        input.frames.pop_front();
        input.bytes -= frame->getByteLength();
        if (input.paused && input.bytes <= resumeMark) {
            input.paused = false;
            input.reminders = 2; // the sender's last frame may still be on the wire
            sendPause(port, shortestPause);
        }

        frame->trim();
        for (int other = 0; other < portCount(); ++other)
            if (other != port)
                sendFrame(frame->dup(), other);
        const inet::b onBus =
            frame->getDataLength() + inet::PREAMBLE_BYTES + inet::SFD_BYTES + inet::INTERFRAME_GAP_BITS;
        scheduleAfter(static_cast<double>(onBus.get()) / bitRate, &busFree);
    }

    void sendPause(int port, int units)
    {
        const auto header = inet::makeShared<inet::EthernetMacHeader>();
        header->setSrc(
            check_and_cast<inet::NetworkInterface*>(gate("out", port)->getNextGate()->getOwnerModule())
                ->getMacAddress());
        header->setDest(inet::MacAddress::MULTICAST_PAUSE_ADDRESS);
        header->setTypeOrLength(inet::ETHERTYPE_FLOW_CONTROL);
        const auto pause = inet::makeShared<inet::EthernetPauseFrame>();
        pause->setPauseTime(units);
        const auto checksum = inet::makeShared<inet::EthernetFcs>();
        checksum->setFcsMode(inet::FCS_DECLARED_CORRECT);

        auto* frame = new inet::Packet("PAUSE", header);
        frame->insertAtBack(pause);
        frame->insertAtBack(checksum);
        sendFrame(frame, port);
    }

    void sendFrame(inet::Packet* frame, int port)
    {
        frame->clearTags();
        frame->addTag<inet::PacketProtocolTag>()->setProtocol(&inet::Protocol::ethernetMac);
        send(frame, "out", port);
    }

    std::vector<Input> inputs;
    double bitRate = 0;
    std::int64_t fifoBytes = 0;
    std::int64_t pauseMark = 0;
    std::int64_t resumeMark = 0;
    int lastWinner = -1;
    simsignal_t pauseSignal = SIMSIGNAL_NULL;
    cMessage busFree{"bus free"};
};

Define_Module(RepeaterBus);

} // namespace cowsim::inet_ext
