#include "inet_ext/link/DatagramMac.h"

#include <inet/common/ProtocolTag_m.h>
#include <inet/linklayer/common/InterfaceTag_m.h>
#include <inet/linklayer/common/MacAddressTag_m.h>

namespace cowsim::inet_ext {

using namespace omnetpp;

void DatagramMac::initialize(int stage)
{
    MacProtocolBase::initialize(stage);
    if (stage == inet::INITSTAGE_LOCAL)
        txQueue = getQueue(gate(upperLayerInGateId));
}

void DatagramMac::configureNetworkInterface()
{
    const int mtu = networkInterface->par("mtu");
    if (mtu < 68 || mtu > 65535)
        throw cRuntimeError("mtu must be from 68B to 65535B, as for IPv4, but is %dB", mtu);
    // IP asks for the next hop's address only on a broadcast interface.
    networkInterface->setBroadcast(true);
}

void DatagramMac::handleCanPullPacketChanged(cGate*)
{
    Enter_Method("handleCanPullPacketChanged");
    if (canDequeuePacket())
        datagramWaits();
}

bool DatagramMac::isLowerMessage(cMessage* message) const
{
    return !message->isSelfMessage() && !isUpperMessage(message);
}

void DatagramMac::handleLowerMessage(cMessage* message)
{
    deliver(std::unique_ptr<LinkFrame>(check_and_cast<LinkFrame*>(message)));
}

std::unique_ptr<LinkFrame> DatagramMac::nextFrame()
{
    std::unique_ptr<inet::Packet> datagram(dequeuePacket());
    auto frame = std::make_unique<LinkFrame>(datagram->getName());
    frame->source = address();
    frame->destination = datagram->getTag<inet::MacAddressReq>()->getDestAddress();
    if (frame->destination.isMulticast())
        throw cRuntimeError("this interface carries unicast IPv4 only; use GlobalArp");

    const std::int64_t bytes = wireBytes(datagram->getByteLength());
    emit(inet::packetSentToLowerSignal, datagram.get());
    datagram->clearTags();
    frame->encapsulate(datagram.release());
    frame->setByteLength(bytes);
    return frame;
}

simtime_t DatagramMac::transmitNext()
{
    cGate* wire = gate("phys$o");
    send(nextFrame().release(), wire);
    return wire->getTransmissionChannel()->getTransmissionFinishTime();
}

void DatagramMac::deliver(std::unique_ptr<LinkFrame> frame)
{
    auto* datagram = check_and_cast<inet::Packet*>(frame->decapsulate());
    if (frame->hasBitError()) {
        inet::PacketDropDetails details;
        details.setReason(inet::INCORRECTLY_RECEIVED);
        emit(inet::packetDroppedSignal, datagram, &details);
        delete datagram;
        return;
    }
    datagram->addTag<inet::MacAddressInd>()->setSrcAddress(frame->source);
    datagram->addTag<inet::InterfaceInd>()->setInterfaceId(networkInterface->getInterfaceId());
    datagram->addTag<inet::PacketProtocolTag>()->setProtocol(&inet::Protocol::ipv4);
    datagram->addTag<inet::DispatchProtocolReq>()->setProtocol(&inet::Protocol::ipv4);
    sendUp(datagram);
}

} // namespace cowsim::inet_ext
