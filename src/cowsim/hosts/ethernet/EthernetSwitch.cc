#include "cowsim/hosts/ethernet/EthernetNic.h"
#include "cowsim/kernel/Registry.h"

namespace cowsim {

/// A store-and-forward switch with a queue on each output. It knows the hosts on its own ports.
class EthernetSwitch : public HostPart {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            const double byteTime = datarateParameter("datarate");
            outputs.assign(context().portCount(), {byteTime});
            forwardingDelay = timeParameter("forwardingDelay");
            longestWait = timeFor(intParameter("bufferSize", 0, largestMessage), byteTime);
        } else if (stage == Stage::Prepare) {
            learnHosts();
        }
    }

    void finish() override { context().recordScalar("framesDropped", static_cast<double>(dropped), ""); }

private:
    void learnHosts()
    {
        for (int port = 0; port < context().portCount(); ++port) {
            const Link link = context().link(port);
            if (const EthernetNic* nic = nicAt(link))
                portsOf[nic->host()].push_back(port);
            else if (link.peer)
                throw InputError(context().path(),
                                 "has " + link.peer->context().path() + " on port " + std::to_string(port) +
                                     ", but only Ethernet NICs can be plugged in. "
                                     "EthernetCluster has switches that link to each other");
        }
    }

    void arrive(int port, const Message& message) override
    {
        auto* frame = static_cast<Frame*>(message.payload);
        // A host's n-th NIC on this switch talks to the other's n-th, so that each path keeps its order.
        const std::vector<int>& from = portsOf.at(frame->source);
        const std::vector<int>& to = portsOf.at(frame->destination);
        const auto rank = static_cast<std::size_t>(std::find(from.begin(), from.end(), port) - from.begin());
        const int output = to[rank % to.size()];

        const Picoseconds ready = now() + forwardingDelay;
        if (outputs[output].freeAt - ready > longestWait) {
            ++dropped;
            frame->release();
            return;
        }
        sendAt(outputs[output].send(ready, frame->payloadBytes), output, frame);
    }

    Picoseconds forwardingDelay = 0;
    Picoseconds longestWait = 0;
    std::vector<Transmitter> outputs;
    std::map<int, std::vector<int>> portsOf;
    std::int64_t dropped = 0;
};

COWSIM_MODEL(EthernetSwitch);

} // namespace cowsim
