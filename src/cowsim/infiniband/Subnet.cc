#include "cowsim/infiniband/Subnet.h"

#include "cowsim/kernel/Registry.h"
#include "cowsim/net/Ports.h"

namespace cowsim::infiniband {
namespace {

constexpr double slowestGbps = 1e-3;
constexpr double fastestGbps = 1e5;

} // namespace

COWSIM_MODEL(Subnet);

const char* kindName(const Message& message)
{
    constexpr std::array<const char*, 7> names{"packet", "credits", "port",  "ready",
                                               "tail",   "steer",   "source"};
    return names.at(message.kind);
}

void requireSubnet(const Component& node, const Subnet* subnet)
{
    if (subnet == nullptr)
        throw InputError(node.context().path(), "the network has no Subnet; extend InfinibandBase");
}

void Subnet::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        if (context().cycleLength() != 1)
            throw InputError(context().path(), "InfiniBand counts in picoseconds; leave `cycle` at 1ps");
        defaultGbps = doubleParameter("gbps", slowestGbps, fastestGbps);
        largestPacket = static_cast<std::int32_t>(intParameter("mtu", 1, 1 << 24));
        headerBytes = static_cast<std::int32_t>(intParameter("headerBytes", 1, 65536));
        blockBytes = static_cast<std::int32_t>(intParameter("creditBlock", 1, 65536));
        givenLanes = static_cast<int>(intParameter("lanes", 0, maxLanes));
        everyCredit = context().boolParameter("sendEveryCredit") || context().hasDisplay();
        for (Node* node : findAll<Node>())
            node->join(*this);
        endpoints = findAll<Endpoint>();
    } else if (stage == Stage::Discover)
        mapper = &find<HostDirectory>("<root>", "a mapper");
    else if (stage == Stage::Start && mapper->lanesUsed() > lanes())
        refuse("lanes", "is " + std::to_string(lanes()) + ", but the routes need " +
                            std::to_string(mapper->lanesUsed()));
}

Node* Subnet::connect(const Component& node, int port, Transmitter& transmitter) const
{
    if (incomingDelay(node.context(), port) == 0)
        return nullptr;
    const Link link = node.context().link(port);
    const auto refuseCable = [&](const char* cause) {
        throw InputError(node.context().path(), "the cable on port " + std::to_string(port) + cause);
    };
    auto* peer = dynamic_cast<Node*>(link.peer);
    if (peer == nullptr)
        refuseCable(" leads to something that is not InfiniBand");
    if (link.gbps != 0 && !(link.gbps >= slowestGbps && link.gbps <= fastestGbps))
        refuseCable(" must have a rate from 0.001 to 100000 Gb/s");
    if (link.gbps != link.peer->context().link(link.peerPort).gbps)
        refuseCable(" has another rate in each direction");
    transmitter.connect(rateOf(link), peer->laneBlocks());
    return peer;
}

void Subnet::finish()
{
    context().recordScalar("dataLanes", lanes(), "");
    context().recordScalar("packetsDelivered", static_cast<double>(packetsDelivered), "");
    context().recordScalar("packetsDropped", static_cast<double>(packetsDropped), "");
}

} // namespace cowsim::infiniband
