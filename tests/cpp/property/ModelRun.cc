#include "property/ModelRun.h"

#include "cowsim/infiniband/Subnet.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/myrinet/Arbiter.h"
#include "cowsim/myrinet/Nic.h"
#include "embedded/Simulation.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace property {
namespace {

using namespace cowsim;
using embedded::Manifest;

/// How the scripted parts, which the registry creates, reach the scenario.
struct Script {
    const oracle::Scenario* scenario;
    const ModelOptions* options;
    ModelResult* result;
} script;

class ScriptedMapper : public HostDirectory {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Discover)
            for (HostNode* nic : findAll<HostNode>()) {
                hosts.push_back(hostCount());
                nic->attach(*this, hosts.back());
            }
    }

    void finish() override
    {
        for (infiniband::Node* node : findAll<infiniband::Node>())
            for (int port = 0; port < dynamic_cast<Component&>(*node).context().portCount(); ++port)
                for (int lane = 0; lane < lanesUsed(); ++lane)
                    script.result->missingCredits += node->transmitter(port).laneBlocks() -
                                                     node->transmitter(port).creditsAt(never - 1, lane);
    }

    int lanesUsed() const override { return std::max(1, script.scenario->infiniband.lanes); }
    int hostCount() const override { return static_cast<int>(hosts.size()); }
    const std::vector<int>& activeHosts() const override { return hosts; }
    bool portWorks(int /*host*/, int /*port*/) const override { return true; }
    int distance(int /*source*/, int /*destination*/) const override { return 0; }
    void admitRoute(int /*source*/, int /*destination*/, const Route& /*route*/) override {}
    void allRoutesGiven(int /*host*/) override {}

private:
    std::vector<int> hosts;
};

class ScriptedSource : public TrafficSource {
public:
    void initialize(Stage stage) override
    {
        std::int64_t id = 0;
        if (stage == Stage::Prepare)
            for (const oracle::Scenario::Message& message : script.scenario->messages) {
                if (message.source == host)
                    messages.push_back(
                        {message.created, message.destination, message.bytes, id, &message.route});
                ++id;
            }
    }

    const LocalMessage* peek() override { return taken < messages.size() ? &messages[taken] : nullptr; }
    bool knowsItsFuture() const override { return !script.options->awaitSilence; }
    void pop() override { ++taken; }
    Volume createdBy(Cycles /*now*/) const override { return {}; }
    void packetDelivered(Cycles now, const Packet& packet) override
    {
        script.result->packets[packet.id] = {packet.injected, now};
    }

private:
    std::vector<LocalMessage> messages;
    std::size_t taken = 0;
};

class ListeningSelector : public PathSelector {
public:
    void attach(HostDirectory& /*mapper*/, int itsHost) override { host = itsHost; }
    void selectRoute(int /*destination*/, Flits /*payloadBytes*/, Route& /*route*/) override { std::abort(); }
    bool observesInjection() const override { return script.options->observeInjection; }
    void packetSent(Cycles delay, Flits /*length*/) override
    {
        script.result->injectionDelays[host].push_back(delay);
    }

private:
    int host = 0;
};

/// Round robin, as a user would write it.
class CountingArbiter : public Arbiter {
public:
    void reset(int ports) override { lastWinners.assign(ports, -1); }

    std::size_t grant(int output, const std::vector<int>& inputs) override
    {
        ++script.result->grants;
        int& last = lastWinners[output];
        const auto winner = std::min_element(inputs.begin(), inputs.end(), [last](int a, int b) {
            return std::pair(a <= last, a) < std::pair(b <= last, b);
        });
        last = *winner;
        return winner - inputs.begin();
    }

private:
    std::vector<int> lastWinners;
};

COWSIM_MODEL(CountingArbiter);
COWSIM_MODEL(ScriptedMapper);
COWSIM_MODEL(ScriptedSource);
COWSIM_MODEL(ListeningSelector);

class ManifestBuilder {
public:
    using Parameters = std::map<std::string, std::string>;

    Manifest build(const oracle::Scenario& scenario, const ModelOptions& options)
    {
        // Myrinet's cycle is one ns here, so that the monitor's times read as cycles.
        const bool isInfiniband = scenario.infiniband.lanes > 0;
        const Picoseconds cycle = manifest.cycle = isInfiniband ? 1 : 1000;
        manifest.scalarPrecision = 17;
        const int root = add(-1, "net", "");
        add(root, "mapper", "ScriptedMapper");
        add(root, "monitor", "Monitor",
            {{"messages", "0"},
             {"precision", "0"},
             {"mostMessages", "0"},
             {"sampleInterval", "0"},
             {"pairFile", ""},
             {"warmupFactor", "0"},
             {"warmupOverhead", "0"},
             {"acceptedShare", "1"},
             {"minimumMessages", "0"},
             {"widestInterval", "1"},
             {"backlogLimit", "0"},
             {"seriesMessages", "0"},
             {"deadlockCheckInterval", time(options.deadlockCheckInterval)},
             {"deliveryFile", ""},
             {"recordFile", ""}});
        if (isInfiniband)
            addSubnet(root, scenario.infiniband, options);
        std::vector<int> modules;
        for (int node = 0; node < scenario.nodes(); ++node) {
            const int parent = add(root, "node" + std::to_string(node), "");
            if (isInfiniband) {
                modules.push_back(addInfinibandNode(parent, scenario, node));
                continue;
            }
            if (node < scenario.switches) {
                add(parent, "arbiter", options.countGrants ? "CountingArbiter" : "RoundRobinArbiter");
                modules.push_back(add(parent, "crossbar", "Crossbar",
                                      {{"routingDelay", time(scenario.routingDelay)},
                                       {"stopMark", std::to_string(scenario.stopMark)},
                                       {"goMark", std::to_string(scenario.goMark)},
                                       {"slackBuffer", "0"},
                                       {"minimumSlackBuffer", "0"},
                                       {"recordPorts", "true"}},
                                      scenario.ports[node]));
                continue;
            }
            add(parent, "source", "ScriptedSource");
            add(parent, "selector", "ListeningSelector");
            add(parent, "firmware", "ItbFirmware",
                {{"detectionDelay", time(scenario.itbDelay)},
                 {"reinjectionDelay", "0"},
                 {"slowdown", "1"},
                 {"poolSize", std::to_string(scenario.pool)},
                 {"overflowDelay", time(scenario.overflowDelay)}});
            modules.push_back(
                add(parent, "nic", "Nic",
                    {{"trailerBytes", std::to_string(scenario.trailer)}, {"delayFromCreation", "false"}},
                    scenario.ports[node]));
        }
        for (const auto& [a, b, delay, gbps] : scenario.cables) {
            manifest.links.push_back(
                {modules[a.node], a.port, modules[b.node], b.port, delay * cycle, static_cast<double>(gbps)});
            manifest.links.push_back(
                {modules[b.node], b.port, modules[a.node], a.port, delay * cycle, static_cast<double>(gbps)});
        }
        return manifest;
    }

private:
    std::string time(int cycles) const { return std::to_string(cycles * manifest.cycle) + "e-12"; }

    void addSubnet(int root, const oracle::Scenario::Infiniband& fabric, const ModelOptions& options)
    {
        add(root, "subnet", "Subnet",
            {{"gbps", "1"},
             {"lanes", "0"},
             {"mtu", std::to_string(fabric.mtu)},
             {"headerBytes", std::to_string(fabric.headerBytes)},
             {"creditBlock", std::to_string(fabric.block)},
             {"sendEveryCredit", options.sendEveryCredit ? "true" : "false"}});
    }

    int addInfinibandNode(int parent, const oracle::Scenario& scenario, int node)
    {
        if (node < scenario.switches)
            return add(parent, "switch", "InfinibandSwitch",
                       {{"routingDelay", time(scenario.routingDelay)},
                        {"portBuffer", std::to_string(scenario.infiniband.portBuffer)},
                        {"queueing", scenario.infiniband.fifo ? "fifo" : "voq"},
                        {"highWeights", ""},
                        {"lowWeights", ""},
                        {"highLimit", "0"},
                        {"recordPorts", "true"}},
                       scenario.ports[node]);
        add(parent, "source", "ScriptedSource");
        add(parent, "selector", "ListeningSelector");
        return add(parent, "nic", "InfinibandNic", {{"itbDelay", time(scenario.itbDelay)}, {"slowdown", "1"}},
                   scenario.ports[node]);
    }

    int add(int parent, const std::string& name, const std::string& model, const Parameters& parameters = {},
            int ports = 0)
    {
        Manifest::Profile& profile = manifest.profiles.emplace_back();
        profile.model = model;
        for (const auto& [key, value] : parameters)
            profile.parameters[key].value = value;
        const int number = static_cast<int>(manifest.modules.size());
        manifest.modules.push_back({parent, name, number, ports});
        return number;
    }

    Manifest manifest;
};

std::map<std::string, double> readScalars(const std::string& file)
{
    std::map<std::string, double> scalars;
    std::ifstream in(file);
    for (std::string line; std::getline(in, line);)
        if (line.rfind("scalar net.", 0) == 0) {
            const std::size_t value = line.rfind(' ');
            const std::size_t name = line.find('.') + 1;
            scalars[line.substr(name, value - name)] = std::stod(line.substr(value));
        }
    return scalars;
}

} // namespace

ModelResult runModel(const oracle::Scenario& scenario, const ModelOptions& options)
{
    ModelResult result;
    result.packets.resize(scenario.messages.size());
    result.injectionDelays.resize(scenario.nodes() - scenario.switches);
    script = {&scenario, &options, &result};
    const std::string file =
        std::filesystem::temp_directory_path() / ("cowsim-" + std::to_string(getpid()) + ".sca");
    const Manifest manifest = ManifestBuilder().build(scenario, options);
    embedded::ResultWriter writer(manifest, file, "");
    embedded::Simulation simulation(manifest, writer);
    result.deadlocked = simulation.run(options.tieSeed) == Outcome::Deadlocked;
    result.report = simulation.report();
    writer.commit();
    result.scalars = readScalars(file);
    std::filesystem::remove(file);
    script = {};
    return result;
}

} // namespace property
