#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/hosts/Uplink.h"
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
class CalibratedNic : public MessageTransport, public Card {
public:
    CalibratedNic() : Card(static_cast<HostPart&>(*this)) {}

    void initialize(Stage stage) override
    {
        uplink.initialize(stage);
        if (stage == Stage::Configure) {
            if (!uplink.onFabric() && context().portCount() != 1)
                throw InputError(context().path(), "needs exactly one link; a profile describes one");
            uplink.readAddress();
            linkByteTime = uplink.byteTime("datarate");
            mtu = intParameter("mtu", 1, largestMessage);
        } else if (stage == Stage::Discover) {
            resources = &find<HostResources>("^.^.resources", "the host's resources");
            findProtocols();
        }
    }

    void finish() override
    {
        context().recordScalar("packetsSent", static_cast<double>(packetsSent), "");
        uplink.finish();
    }

    int host() const override { return uplink.host(); }
    bool reaches(int other) const override { return uplink.reaches(other); }

    void send(Envelope envelope) override
    {
        envelope.source = host();
        if (envelope.destination == envelope.source) {
            const Picoseconds copied = feed(call(envelope, envelope.process), envelope, envelope.bytes);
            at(inTurn(envelope.process, copied), "copied", [this, envelope] { receiveMessage(envelope); });
            return;
        }
        waiting.push_back(envelope);
        if (waiting.size() == 1)
            startMessage();
    }

private:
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

    Picoseconds call(const Envelope& envelope, int process)
    {
        return resources->work(now(), process, Cause::Call, protocolOf(envelope).overhead);
    }

    Picoseconds feed(Picoseconds from, const Envelope& envelope, std::int64_t bytes)
    {
        return resources->work(from, envelope.process, Cause::Copy,
                               timeFor(bytes, protocolOf(envelope).byteTime));
    }

    void startMessage()
    {
        unsent = waiting.front().bytes;
        at(call(waiting.front(), waiting.front().process), "called", [this] { sendPacket(); });
    }

    void sendPacket()
    {
        const Envelope& envelope = waiting.front();
        const std::int64_t bytes = std::min(unsent, mtu);
        unsent -= bytes;
        ++packetsSent;
        uplink.send(uplink.newParcel(envelope.destination, bytes, envelope, unsent == 0), now(),
                    std::max(feed(now(), envelope, bytes), now() + timeFor(bytes, linkByteTime)));
    }

    void parcelLeaves(const Parcel& /*parcel*/, Picoseconds when) override
    {
        at(when, "sent", [this] { packetSent(); });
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

    void arrive(int /*port*/, const Message& message) override { uplink.arrive(message); }

    void parcelArrived(Parcel& parcel) override
    {
        if (parcel.last)
            receiveMessage(parcel.envelope);
    }

    void receiveMessage(const Envelope& envelope)
    {
        const int process = envelope.receiver();
        at(inTurn(process, call(envelope, process)), "received", [this, envelope] { deliver(envelope); });
    }

    double linkByteTime = 0;
    std::int64_t mtu = 0;

    HostResources* resources = nullptr;
    std::vector<CalibratedProtocol*> protocols;
    std::deque<Envelope> waiting; ///< the first is being sent
    std::int64_t unsent = 0;
    std::int64_t packetsSent = 0;
};

COWSIM_MODEL(CalibratedProtocol);
COWSIM_MODEL(CalibratedNic);

} // namespace cowsim
