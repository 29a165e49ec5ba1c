#include "opp/Inspection.h"

#include "cowsim/net/Packet.h"

#include <string_view>

namespace cowsim::opp {
namespace {

WormHead* headOf(const Packet& packet)
{
    auto* head = new WormHead;
    head->setPacketId(packet.id);
    head->setSource(packet.source);
    head->setDestination(packet.destination);
    head->setPayloadBytes(packet.payloadBytes);
    head->setRoute(formatRoute(packet.route).c_str());
    head->setItbsUsed(packet.itbs);
    head->setCreatedCycle(packet.created);
    head->setInjectedCycle(packet.injected);
    return head;
}

} // namespace

ModelMessage* inspectableMessage(const char* name, const Payload* payload)
{
    const auto* packet = dynamic_cast<const Packet*>(payload);
    ModelMessage* message = packet != nullptr ? headOf(*packet) : new ModelMessage;
    message->setName(name);
    if (payload != nullptr)
        message->setContents(payload->describe().c_str());
    return message;
}

const char* ModelMessage::getDisplayString() const
{
    const std::string_view symbol = getName();
    if (symbol == "STOP")
        return "b=10,10,rect,red";
    if (symbol == "GO")
        return "b=10,10,rect,green";
    return contents.empty() ? "b=7,7,oval,grey" : "b=12,12,oval,royalblue";
}

} // namespace cowsim::opp
