#include "cowsim/topology/Topology.h"

#include "cowsim/kernel/InputError.h"
#include "cowsim/kernel/Message.h"
#include "cowsim/topology/Generators.h"
#include "cowsim/topology/Layout.h"
#include "cowsim/topology/WiringReader.h"

#include <algorithm>

namespace cowsim {
namespace {

/// One end of a cable, seen from the node that it plugs into.
struct Plug {
    int order; ///< hosts come first, then switches, each in rising number
    int* port;
};

/// Gives the plugs without a port the lowest free ones.
void numberPorts(Topology::Node& node, std::vector<Plug>& plugs, const std::string& source)
{
    std::vector<bool> taken(plugs.size());
    for (const Plug& plug : plugs)
        if (*plug.port >= 0 && *plug.port < static_cast<int>(taken.size()))
            taken[*plug.port] = true;
    std::stable_sort(plugs.begin(), plugs.end(),
                     [](const Plug& left, const Plug& right) { return left.order < right.order; });
    int next = 0;
    for (const Plug& plug : plugs) {
        if (*plug.port == Topology::Link::anyPort) {
            while (taken[next])
                ++next;
            *plug.port = next++;
        }
        node.ports = std::max(node.ports, *plug.port + 1);
    }
    if (node.ports > maxPorts)
        throw InputError(source, (node.name.empty() ? "a switch" : node.name) + " needs " +
                                     std::to_string(node.ports) + " ports; the limit is " +
                                     std::to_string(maxPorts));
}

void numberPorts(Topology& wiring, const std::string& source)
{
    std::vector<std::vector<Plug>> atSwitch(wiring.switches.size());
    std::vector<std::vector<Plug>> atHost(wiring.hosts.size());
    for (Topology::Link& link : wiring.hostLinks) {
        atHost[link.a].push_back({link.b, &link.aPort});
        atSwitch[link.b].push_back({link.a, &link.bPort});
    }
    for (Topology::Link& link : wiring.links) {
        atSwitch[link.a].push_back({maxHosts + link.b, &link.aPort});
        atSwitch[link.b].push_back({maxHosts + link.a, &link.bPort});
    }
    for (std::size_t node = 0; node < atSwitch.size(); ++node)
        numberPorts(wiring.switches[node], atSwitch[node], source);
    for (std::size_t node = 0; node < atHost.size(); ++node)
        numberPorts(wiring.hosts[node], atHost[node], source);
}

} // namespace

Topology loadTopology(const std::string& specOrPath, int hostsPerSwitch)
{
    Draft draft = isGeneratorSpec(specOrPath) ? generate(specOrPath) : Draft{readWiring(specOrPath), {}};
    Topology& wiring = draft.wiring;
    if (wiring.hosts.empty())
        addHosts(wiring, static_cast<int>(wiring.switches.size()), hostsPerSwitch, specOrPath);
    numberPorts(wiring, specOrPath);
    layOut(wiring, std::move(draft.cells));
    return std::move(wiring);
}

} // namespace cowsim
