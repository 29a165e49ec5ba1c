// libFuzzer's entry to the C++ parsers. COWSIM_FUZZ_TARGET chooses one, which must read or refuse any input.

#include "cowsim/apps/ranks/CallFile.h"
#include "cowsim/apps/ranks/GraphProgram.h"
#include "cowsim/infiniband/LaneWeights.h"
#include "cowsim/kernel/InputError.h"
#include "cowsim/routing/ForwardingFile.h"
#include "cowsim/routing/RouteFile.h"
#include "cowsim/topology/Topology.h"
#include "cowsim/traffic/FlowReader.h"
#include "cowsim/traffic/TraceReader.h"
#include "embedded/Manifest.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <sstream>

namespace {

using namespace cowsim;

/// Two linked switches with a host each, in port 0.
PortMap twoSwitches()
{
    PortMap ports;
    for (const int node : {0, 1}) {
        ports.switches.push_back({{FarEnd::Host, node, 0}, {FarEnd::Switch, 1 - node, 1}});
        ports.hosts.push_back({{FarEnd::Switch, node, 0}});
        ports.hostFailed.push_back(false);
    }
    return ports;
}

/// For the readers that take a file.
std::string saved(const std::string& text)
{
    std::string file = "input";
    // Writing over a file would wait for the disk.
    std::filesystem::remove(file);
    std::ofstream(file, std::ios::binary) << text;
    return file;
}

void fuzzWiring(const std::string& text)
{
    std::ostringstream tables;
    writeWiringJson(loadTopology(saved(text), 1), tables);
}

void fuzzGenerator(const std::string& text)
{
    // Sizes in between are valid, and only take long.
    static const std::regex large("(^|[^0-9])0*[1-9][0-9]{2,4}([^0-9]|$)");
    constexpr std::size_t longestSpec = 200;
    if (text.size() < longestSpec && isGeneratorSpec(text) && !std::regex_search(text, large))
        loadTopology(text, 1);
}

void fuzzTrace(const std::string& text)
{
    TraceReader reader(saved(text), "", 64, Cycles{1} << 50U);
    while (reader.next()) {
    }
}

void fuzzFlows(const std::string& text)
{
    FlowReader reader(saved(text), "", 64);
    while (reader.next()) {
    }
}

void fuzzCalls(const std::string& text)
{
    ranks::CallFile file(saved(text));
    for (int rank = 0; rank < file.ranks(); ++rank)
        for (ranks::Call call; file.next(rank, call);) {
        }
}

void fuzzGraph(const std::string& text)
{
    const ranks::GraphProgram program(saved(text));
}

void fuzzManifest(const std::string& text)
{
    embedded::readManifest(saved(text));
}

void fuzzForwarding(const std::string& text)
{
    readForwarding(RoutingGraph(twoSwitches()), saved(text));
}

void fuzzRoutes(const std::string& text)
{
    LineReader reader(saved(text), "");
    try {
        readRoutes(RoutingGraph(twoSwitches()), reader);
    } catch (const std::invalid_argument& fault) {
        reader.refuse(fault.what());
    }
}

/// The parameters that are small languages. Their callers turn std::invalid_argument into an InputError.
void fuzzParameters(const std::string& text)
{
    const auto attempt = [](const auto& parse) {
        try {
            parse();
        } catch (const std::invalid_argument& /*fault*/) {
            return;
        }
    };
    attempt([&] { twoSwitches().failLinks(text); });
    attempt([&] { twoSwitches().failSwitches(text); });
    attempt([&] { infiniband::LaneWeights::parse(text); });
    attempt([&] { parseRoute(text); });
}

using Target = void (*)(const std::string&);

Target chosenTarget()
{
    const std::map<std::string, Target> targets{
        {"cpp-wiring", fuzzWiring},         {"cpp-generator", fuzzGenerator},   {"cpp-trace", fuzzTrace},
        {"cpp-manifest", fuzzManifest},     {"cpp-forwarding", fuzzForwarding}, {"cpp-routes", fuzzRoutes},
        {"cpp-parameters", fuzzParameters}, {"cpp-flows", fuzzFlows},           {"cpp-calls", fuzzCalls},
        {"cpp-graph", fuzzGraph},
    };
    const char* name = std::getenv("COWSIM_FUZZ_TARGET"); // NOLINT(concurrency-mt-unsafe)
    return targets.at(name != nullptr ? name : "");
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    static const Target target = chosenTarget();
    try {
        target(std::string(data, size));
    } catch (const InputError& /*refusal*/) {
        return 0;
    }
    return 0;
}
