#include "cowsim/net/PacketPort.h"
#include "opp/ModelModule.h"

#include <memory>
#include <unordered_map>

using namespace omnetpp;

namespace cowsim::opp {

/// Joins an ordinary module's gates to its host's packet port. The fabric moves a packet of the same
/// length, while the cPacket waits with its sender's gateway and is handed over when the tail arrives.
class PacketGateway : public cSimpleModule {
protected:
    void initialize() override
    {
        auto* source = dynamic_cast<ModelModule*>(findModuleByPath(par("sourceModule")));
        port = source != nullptr ? dynamic_cast<PacketPort*>(&source->component()) : nullptr;
        if (port == nullptr)
            throw cRuntimeError("sourceModule '%s' is not a QueueSource", par("sourceModule").stringValue());
        port->onDelivery([this](Cycles /*now*/, const Packet& packet) { handOver(packet); });
        port->onLoss([this](Cycles /*now*/, const Packet& packet) { discard(packet); });
    }

    void handleMessage(cMessage* message) override
    {
        auto* packet = dynamic_cast<cPacket*>(message);
        if (packet == nullptr)
            throw cRuntimeError("'%s' is no cPacket, and so has no length", message->getName());
        const long destination = destinationOf(*packet);
        if (destination != static_cast<int>(destination) || !port->reaches(static_cast<int>(destination)))
            throw cRuntimeError("'%s' is for host %ld, which is not in the working network",
                                packet->getName(), destination);
        if (packet->getByteLength() > largestPayload)
            throw cRuntimeError("'%s' is over the limit of 1 GiB", packet->getName());
        emit(sentSignal, packet);
        Parcel& parcel = underWay[sent];
        parcel.packet.reset(packet);
        parcel.sender = this;
        port->submit(static_cast<int>(destination), static_cast<Flits>(packet->getByteLength()), sent++,
                     &parcel);
    }

private:
    struct Parcel final : Payload {
        std::unique_ptr<cPacket> packet;
        PacketGateway* sender = nullptr;

        std::string describe() const override { return packet->getName(); }
    };

    /// From a message parameter, or else from a field of a type that a .msg file declares.
    static long destinationOf(cPacket& packet)
    {
        if (packet.hasPar("destination"))
            return packet.par("destination").longValue();
        cClassDescriptor* type = packet.getDescriptor();
        const int field = type->findField("destination");
        if (field < 0)
            throw cRuntimeError("'%s' needs a parameter or an integer field named destination",
                                packet.getName());
        return type->getFieldValue(toAnyPtr(&packet), field, 0).intValue();
    }

    static void setSource(cPacket& packet, int host)
    {
        cClassDescriptor* type = packet.getDescriptor();
        if (const int field = type->findField("source"); field >= 0)
            type->setFieldValue(toAnyPtr(&packet), field, 0, host);
        else
            (packet.hasPar("source") ? packet.par("source") : packet.addPar("source")).setLongValue(host);
    }

    void handOver(const Packet& arrived)
    {
        auto* parcel = dynamic_cast<Parcel*>(arrived.cargo);
        // Other hosts may send traffic that is not an application's.
        if (parcel == nullptr)
            return;
        Enter_Method("handOver");
        cPacket* packet = parcel->packet.release();
        parcel->sender->underWay.erase(arrived.id);
        take(packet);
        setSource(*packet, arrived.source);
        emit(receivedSignal, packet);
        send(packet, "out");
    }

    void discard(const Packet& lost)
    {
        Enter_Method("discard");
        emit(droppedSignal, underWay.at(lost.id).packet.get());
        underWay.erase(lost.id);
    }

    PacketPort* port = nullptr;
    std::unordered_map<std::int64_t, Parcel> underWay;
    std::int64_t sent = 0;
    const simsignal_t sentSignal = registerSignal("packetSent");
    const simsignal_t receivedSignal = registerSignal("packetReceived");
    const simsignal_t droppedSignal = registerSignal("packetDropped");
};

Define_Module(PacketGateway);

} // namespace cowsim::opp
