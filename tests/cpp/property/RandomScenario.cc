#include "property/RandomScenario.h"

#include "cowsim/kernel/Random.h"

#include <cstdlib>
#include <set>
#include <stdexcept>

namespace property {
namespace {

using oracle::Scenario;

struct FarEnd {
    Scenario::End end;
    int delay;
};

FarEnd follow(const Scenario& scenario, int node, int port)
{
    for (const Scenario::Cable& cable : scenario.cables) {
        if (cable.a.node == node && cable.a.port == port)
            return {cable.b, cable.delay};
        if (cable.b.node == node && cable.b.port == port)
            return {cable.a, cable.delay};
    }
    throw std::logic_error("a port has no cable");
}

class Builder {
public:
    explicit Builder(std::uint64_t seed) : random(cowsim::scramble(seed)) {}

    Scenario build()
    {
        chooseTiming();
        wire();
        const int messages = between(1, 60);
        const int longest = pick({2, 12, 40, 300});
        const int gap = pick({1, 4, 30, 200});
        itbPercent = pick({0, 20, 60, 100});
        oracle::Cycle now = random.below(3);
        for (int message = 0; message < messages; ++message) {
            scenario.messages.push_back(wander(now, random.below(longest)));
            // An occasional long silence takes events past the calendar's wheel.
            now += random.below(400) == 0 ? between(4000, 4200) : random.below(gap + 1);
        }
        return scenario;
    }

    Scenario buildInfiniband()
    {
        build();
        Scenario::Infiniband& fabric = scenario.infiniband;
        fabric = {pick({1, 1, 2, 3, 15}), pick({8, 30, 300}), between(1, 6), pick({1, 4, 16}), 0,
                  random.below(2) == 0};
        const int fullPacket =
            (fabric.mtu + fabric.headerBytes + fabric.block - 1) / fabric.block * fabric.block;
        fabric.portBuffer = fabric.lanes * fullPacket * pick({1, 2, 3, 12}) + random.below(fullPacket);
        const bool mixed = random.below(2) == 0;
        for (Scenario::Cable& cable : scenario.cables)
            cable.gbps = mixed ? pick({3000, 8000, 8000, 20000}) : 8000;
        for (Scenario::Message& message : scenario.messages)
            for (cowsim::RouteFlit& step : message.route.flits)
                if (step != cowsim::itbMarker)
                    step = cowsim::routeStep(step, random.below(fabric.lanes));
        return scenario;
    }

private:
    int between(int least, int most) { return least + random.below(most - least + 1); }
    int pick(std::initializer_list<int> choices) { return choices.begin()[random.below(choices.size())]; }
    int hosts() const { return scenario.nodes() - scenario.switches; }

    void chooseTiming()
    {
        if (random.below(8) == 0)
            return;
        cableDelay = between(1, pick({2, 8, 25}));
        cableSpread = pick({0, 0, 10});
        scenario.routingDelay = between(1, pick({2, 10, 40}));
        scenario.stopMark = between(1, pick({3, 15, 70}));
        scenario.goMark = between(1, scenario.stopMark);
        scenario.itbDelay = between(1, pick({3, 20, 100}));
        scenario.trailer = between(1, 3);
        scenario.pool = pick({0, 30, 300, scenario.pool, scenario.pool});
        scenario.overflowDelay = between(0, pick({2, 60}));
    }

    void connect(int a, int b)
    {
        const int delay = cableDelay + random.below(cableSpread + 1);
        scenario.cables.push_back({{a, scenario.ports[a]++}, {b, scenario.ports[b]++}, delay});
    }

    void wire()
    {
        // A switch keeps its ports from the 65th on in another way.
        const bool wide = random.below(50) == 0;
        scenario.switches = wide ? 1 : between(1, 6);
        scenario.ports.resize(scenario.switches + (wide ? between(70, 90) : between(1, 9)));
        std::vector<std::pair<int, int>> pairs;
        for (int node = 1; node < scenario.switches; ++node)
            pairs.emplace_back(node, random.below(node));
        for (int extra = random.below(scenario.switches); extra > 0; --extra) {
            const int a = random.below(scenario.switches);
            pairs.emplace_back(a, random.below(scenario.switches));
        }
        for (int host = scenario.switches; host < scenario.nodes(); ++host)
            for (int port = pick({1, 1, 1, 1, 2}); port > 0; --port)
                pairs.emplace_back(host, random.below(scenario.switches));
        random.shuffle(pairs);
        for (const auto& [a, b] : pairs)
            connect(a, b);
    }

    /// A random walk that ends at the first host it does not use as an ITB.
    Scenario::Message wander(oracle::Cycle now, int bytes)
    {
        Scenario::Message message{now, random.below(hosts()), 0, bytes, {}};
        const int source = scenario.switches + message.source;
        message.route.sourcePort = random.below(scenario.ports[source]);
        Scenario::End at = follow(scenario, source, message.route.sourcePort).end;
        for (int itbs = 0;;) {
            int port = random.below(scenario.ports[at.node]);
            // Turning back deadlocks so readily that it would crowd out everything else.
            for (int retry = 0; retry < 3 && port == at.port; ++retry)
                port = random.below(scenario.ports[at.node]);
            message.route.flits.push_back(static_cast<cowsim::RouteFlit>(port));
            const Scenario::End next = follow(scenario, at.node, port).end;
            if (next.node < scenario.switches)
                at = next;
            else if (itbs++ < 3 && random.below(100) < itbPercent) {
                message.route.flits.push_back(cowsim::itbMarker);
                at.port = port;
            } else {
                message.destination = next.node - scenario.switches;
                return message;
            }
        }
    }

    cowsim::Random random;
    Scenario scenario;
    int cableDelay = 8;
    int cableSpread = 0;
    int itbPercent = 0;
};

} // namespace

Scenario randomScenario(std::uint64_t seed)
{
    return Builder(seed).build();
}

Scenario randomInfinibandScenario(std::uint64_t seed)
{
    return Builder(seed).buildInfiniband();
}

std::uint64_t scenarioCount()
{
    const char* asked = std::getenv("COWSIM_SCENARIOS");
    return asked == nullptr ? 2000 : std::stoull(asked);
}

std::optional<oracle::Cycle> zeroLoadLatency(const Scenario& scenario, const Scenario::Message& message)
{
    FarEnd at = follow(scenario, scenario.switches + message.source, message.route.sourcePort);
    oracle::Cycle latency = at.delay + scenario.trailer + message.bytes - 1;
    std::set<std::pair<int, int>> entered;
    for (const cowsim::RouteFlit flit : message.route.flits) {
        entered.emplace(at.end.node, at.end.port);
        const bool isItb = flit == cowsim::itbMarker;
        at = follow(scenario, at.end.node, isItb ? at.end.port : flit);
        if (entered.count({at.end.node, at.end.port}) != 0)
            return std::nullopt;
        latency += (isItb ? scenario.itbDelay : scenario.routingDelay) + at.delay;
    }
    return latency;
}

} // namespace property
