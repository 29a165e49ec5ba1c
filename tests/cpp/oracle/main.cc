// Replays a routed trace on the oracle: cowsim-oracle TOPOLOGY TRACE [the timing options of cowsim replay]

#include "cowsim/topology/Topology.h"
#include "cowsim/traffic/TraceReader.h"
#include "oracle/Oracle.h"

#include <iostream>
#include <map>

namespace {

oracle::Scenario readScenario(const std::vector<std::string>& arguments)
{
    oracle::Scenario scenario;
    int cableDelay = 8;
    const std::map<std::string, int*> options{{"--cable-cycles", &cableDelay},
                                              {"--routing-cycles", &scenario.routingDelay},
                                              {"--stop", &scenario.stopMark},
                                              {"--go", &scenario.goMark},
                                              {"--itb-cycles", &scenario.itbDelay}};
    for (std::size_t place = 2; place < arguments.size(); place += 2)
        *options.at(arguments[place]) = std::stoi(arguments.at(place + 1));

    const cowsim::Topology wiring = cowsim::loadTopology(arguments.at(0), 4);
    scenario.switches = static_cast<int>(wiring.switches.size());
    for (const auto* nodes : {&wiring.switches, &wiring.hosts})
        for (const cowsim::Topology::Node& node : *nodes)
            scenario.ports.push_back(node.ports);
    for (const cowsim::Topology::Link& link : wiring.links)
        scenario.cables.push_back({{link.a, link.aPort}, {link.b, link.bPort}, cableDelay});
    for (const cowsim::Topology::Link& link : wiring.hostLinks)
        scenario.cables.push_back(
            {{scenario.switches + link.a, link.aPort}, {link.b, link.bPort}, cableDelay});

    cowsim::TraceReader trace(arguments.at(1), "", static_cast<int>(wiring.hosts.size()), cowsim::never);
    while (const auto row = trace.next()) {
        if (!row->route)
            trace.refuse("the oracle needs a route");
        scenario.messages.push_back({row->cycle, row->source, row->destination, row->bytes, *row->route});
    }
    return scenario;
}

} // namespace

int main(int count, char** words)
{
    try {
        const oracle::Result result = oracle::simulate(readScenario({words + 1, words + count}));
        if (result.deadlocked)
            return 3;
        std::cout << "packet,injected,delivered\n";
        for (std::size_t packet = 0; packet < result.packets.size(); ++packet)
            std::cout << packet << ',' << result.packets[packet].injected << ','
                      << result.packets[packet].delivered << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
