#include "cowsim/hosts/MessageTransport.h"

#include "cowsim/hosts/HostResources.h"

#include <algorithm>

namespace cowsim {

void MessageTransport::deliver(const Envelope& envelope) const
{
    const auto receiver = receivers.find(envelope.receiver());
    if (receiver == receivers.end())
        throw InputError(context().path(), "got a message from host " + std::to_string(envelope.source) +
                                               ", but has no process " + std::to_string(envelope.receiver()));
    receiver->second(envelope);
}

void MessageTransport::sendWithinHost(const Envelope& envelope, HostResources& resources)
{
    const int core = envelope.process;
    const Picoseconds copied = resources.copy(resources.call(now(), core), envelope.bytes, core);
    at(inTurn(core, copied), "copied", [this, envelope, &resources] {
        at(resources.call(now(), envelope.receiver()), "received", [this, envelope] { deliver(envelope); });
    });
}

Picoseconds MessageTransport::inTurn(int process, Picoseconds when)
{
    Picoseconds& turn = turns[process];
    return turn = std::max(turn, when);
}

} // namespace cowsim
