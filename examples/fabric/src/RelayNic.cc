#include "cowsim/kernel/Registry.h"
#include "cowsim/net/Endpoint.h"

#include <algorithm>

namespace example {

using namespace cowsim;

/// Sends the source's messages one after another, each as one packet.
class RelayNic : public Endpoint {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure)
            header = static_cast<Flits>(intParameter("headerBytes", 1, 1024));
        else if (stage == Stage::Prepare)
            requireMapper();
        else if (stage == Stage::Start)
            sourceChanged();
    }

    void sourceChanged() override
    {
        if (const LocalMessage* next = source->peek())
            context().schedule(std::max(next->created, freeAt), {});
    }

    void receive(Cycles /*now*/, int port, const Message& message) override
    {
        if (port != timerPort)
            arrived = static_cast<Packet*>(message.payload);
        touch();
    }

    void decide(Cycles now) override
    {
        if (arrived != nullptr)
            deliver(now, *arrived);
        arrived = nullptr;
        const LocalMessage* next = source->peek();
        if (next == nullptr || next->created > now || freeAt > now)
            return;
        Packet& packet = inject(now, *next, 0);
        packet.wireLength = header + packet.payloadBytes;
        packet.wireCycles = packet.wireLength + context().link(0).delay;
        freeAt = now + packet.wireLength;
        context().send(0, {0, 0, &packet}, packet.wireLength);
        source->pop();
        sourceChanged();
    }

    void openWindow(Cycles /*now*/) override {}
    void closeWindow(Cycles /*now*/) override {}

private:
    Flits header = 0;
    Cycles freeAt = 0;
    Packet* arrived = nullptr;
};

COWSIM_MODEL(RelayNic);

} // namespace example
