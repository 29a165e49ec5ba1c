#include "cowsim/kernel/Registry.h"
#include "cowsim/net/Packet.h"
#include "cowsim/net/SwitchNode.h"

#include <algorithm>
#include <map>

namespace example {

using namespace cowsim;

/// Stores and forwards whole packets, a byte in each cycle, with unlimited room at each output.
/// A message on a cable is a packet's tail, and its value is the place in the route.
class RelaySwitch : public SwitchNode {
public:
    void initialize(Stage stage) override
    {
        if (stage != Stage::Configure)
            return;
        delay = cyclesParameter("delay");
        freeAt.resize(context().portCount());
    }

    /// Only latches, so that the order of simultaneous arrivals cannot matter.
    void receive(Cycles /*now*/, int port, const Message& message) override
    {
        arrivals[port] = message;
        touch();
    }

    void decide(Cycles now) override
    {
        for (const auto& [input, message] : arrivals) {
            auto* packet = static_cast<Packet*>(message.payload);
            const int output = portOf(packet->route.flits[message.value]);
            freeAt[output] = std::max(freeAt[output], now + delay) + packet->wireLength;
            packet->wireCycles += delay + packet->wireLength + context().link(output).delay;
            context().send(output, {0, message.value + 1, packet}, freeAt[output] - now);
        }
        arrivals.clear();
    }

private:
    Cycles delay = 0;
    std::vector<Cycles> freeAt;
    std::map<int, Message> arrivals; ///< by input
};

COWSIM_MODEL(RelaySwitch);

} // namespace example
