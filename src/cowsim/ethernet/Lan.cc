#include "cowsim/ethernet/Lan.h"

#include "cowsim/kernel/Registry.h"

namespace cowsim::ethernet {

COWSIM_MODEL(Lan);

void Lan::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        defaultGbps = doubleParameter("gbps", 1e-3, 1e4);
        largestFramePayload = static_cast<Flits>(intParameter("mtu", leastPayload, 65536));
        pause = context().boolParameter("pause");
        if (context().cycleLength() != 1)
            throw InputError(context().path(), "Ethernet needs a network whose cycle is 1ps");
    } else if (stage == Stage::Discover) {
        for (LanMember* member : findAll<LanMember>())
            member->lan = this;
    }
}

void Lan::finish()
{
    context().recordScalar("framesDelivered", static_cast<double>(framesDelivered), "");
    context().recordScalar("framesDropped", static_cast<double>(framesDropped), "");
    context().recordScalar("pausesSent", static_cast<double>(pausesSent), "");
    if (framesDropped > 0)
        context().warn("full buffers dropped frames; with PAUSE (--pause) they stop their senders instead");
}

Packet* Lan::retire(Cycles now, WireFrame& frame, bool dropped)
{
    ++(dropped ? framesDropped : framesDelivered);
    Train& train = *frame.train;
    frames.release(&frame);
    train.damaged = train.damaged || dropped;
    if (--train.framesLeft > 0)
        return nullptr;
    trains.release(&train);
    if (!train.damaged)
        return train.packet;
    train.sender->lose(now, *train.packet);
    return nullptr;
}

void LanMember::requireLan(const Component& self) const
{
    const Context& context = self.context();
    if (lan == nullptr)
        throw InputError(context.path(), "the network has no Lan; add the submodule `subnet: Lan`");
    for (int port = 0; port < context.portCount(); ++port) {
        const Component* peer = context.link(port).peer;
        if (peer != nullptr && dynamic_cast<const LanMember*>(peer) == nullptr)
            throw InputError(context.path(), "has " + peer->context().path() + " on port " +
                                                 std::to_string(port) +
                                                 ", which is not of the Ethernet fabric");
    }
}

} // namespace cowsim::ethernet
