#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/kernel/Registry.h"

#include <algorithm>
#include <deque>

namespace cowsim {

/// The host's costs for one range of message sizes.
class CalibratedProtocol : public HostPart {
public:
    void initialize(Stage stage) override
    {
        if (stage != Stage::Configure)
            return;
        fromSize = intParameter("fromSize", 0, largestMessage);
        overhead = timeParameter("overhead");
        byteTime = byteTimeParameter("byteTime");
    }

    std::int64_t fromSize = 0;
    Picoseconds overhead = 0;
    double byteTime = 0;
};

/// Sends messages in packets, at the pace of the host or the link, whichever is slower.
class CalibratedNic : public MessageTransport {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            address = static_cast<int>(intParameter("address", 0, std::numeric_limits<int>::max()));
            linkByteTime = datarateParameter("datarate");
            mtu = intParameter("mtu", 1, largestMessage);
        } else if (stage == Stage::Discover) {
            resources = &find<HostResources>("^.^.resources", "the host's resources");
            findProtocols();
            if (context().portCount() != 1)
                throw InputError(context().path(), "needs exactly one link; a profile describes one");
            peer = dynamic_cast<const CalibratedNic*>(context().link(0).peer);
        }
    }

    void finish() override { context().recordScalar("packetsSent", static_cast<double>(packetsSent), ""); }

    bool reaches(int host) const override { return peer != nullptr && peer->address == host; }

    void send(Envelope envelope) override
    {
        envelope.source = address;
        waiting.push_back(envelope);
        if (waiting.size() == 1)
            startMessage();
    }

private:
    struct Fragment final : Payload {
        Envelope envelope;
        std::int64_t bytes = 0;
        bool last = false;
        Pool<Fragment>* home = nullptr;
        std::string describe() const override
        {
            return std::to_string(bytes) + " B of " + std::to_string(envelope.bytes);
        }
    };

    void findProtocols()
    {
        protocols = findAll<CalibratedProtocol>("^");
        if (protocols.empty())
            throw InputError(context().path(), "needs at least one protocol");
        if (protocols.front()->fromSize != 0)
            protocols.front()->refuse("fromSize", "must be 0B in the first protocol");
        for (std::size_t next = 1; next < protocols.size(); ++next)
            if (protocols[next]->fromSize <= protocols[next - 1]->fromSize)
                protocols[next]->refuse("fromSize", "must be above that of the protocol before");
    }

    const CalibratedProtocol& protocolOf(const Envelope& envelope) const
    {
        return **std::find_if(protocols.rbegin(), protocols.rend(),
                              [&](const auto* protocol) { return protocol->fromSize <= envelope.bytes; });
    }

    Picoseconds call(const Envelope& envelope)
    {
        return resources->work(now(), envelope.process, Cause::Call, protocolOf(envelope).overhead);
    }

    void startMessage()
    {
        unsent = waiting.front().bytes;
        at(call(waiting.front()), "called", [this] { sendPacket(); });
    }

    void sendPacket()
    {
        const Envelope& envelope = waiting.front();
        Fragment* packet = packets.acquire();
        packet->envelope = envelope;
        packet->bytes = std::min(unsent, mtu);
        unsent -= packet->bytes;
        packet->last = unsent == 0;
        packet->home = &packets;
        ++packetsSent;

        const Picoseconds feeding = timeFor(packet->bytes, protocolOf(envelope).byteTime);
        const Picoseconds sent = std::max(resources->work(now(), envelope.process, Cause::Copy, feeding),
                                          now() + timeFor(packet->bytes, linkByteTime));
        sendAt(sent, 0, packet);
        at(sent, "sent", [this] { packetSent(); });
    }

    void packetSent()
    {
        if (unsent > 0) {
            sendPacket();
            return;
        }
        waiting.pop_front();
        if (!waiting.empty())
            startMessage();
    }

    void arrive(int /*port*/, const Message& message) override
    {
        auto* packet = static_cast<Fragment*>(message.payload);
        if (packet->last) {
            // A message of a cheaper protocol must not overtake the one before it.
            lastDelivery = std::max(lastDelivery, call(packet->envelope));
            at(lastDelivery, "received", [this, envelope = packet->envelope] { deliver(envelope); });
        }
        packet->home->release(packet);
    }

    int address = 0;
    double linkByteTime = 0;
    std::int64_t mtu = 0;

    HostResources* resources = nullptr;
    std::vector<CalibratedProtocol*> protocols;
    const CalibratedNic* peer = nullptr;
    Pool<Fragment> packets;
    std::deque<Envelope> waiting; ///< the first is being sent
    std::int64_t unsent = 0;
    Picoseconds lastDelivery = 0;
    std::int64_t packetsSent = 0;
};

COWSIM_MODEL(CalibratedProtocol);
COWSIM_MODEL(CalibratedNic);

} // namespace cowsim
