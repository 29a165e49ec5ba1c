#include "cowsim/topology/Generators.h"

#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/InputError.h"
#include "cowsim/kernel/Message.h"
#include "cowsim/topology/LowDiameter.h"
#include "cowsim/topology/RandomRegular.h"

#include <algorithm>

namespace cowsim {
namespace {

Draft regularOfDegree(const GeneratorRequest& request, int degree)
{
    const int count = request.inRange(0, "the number of switches", degree + 1, maxSwitches);
    if (count * degree % 2 == 1)
        request.refuse("a cable has two ends, so switches x neighbours must be even");
    request.requireRoomFor(count * degree / 2);
    Draft draft;
    draft.wiring.switches.resize(count);
    for (const auto& [a, b] : randomRegularGraph(count, degree, request.numbers.back()))
        draft.wiring.links.push_back({a, b});
    return draft;
}

Draft paperNetwork(const GeneratorRequest& request)
{
    return regularOfDegree(request, 4);
}

Draft grown(const GeneratorRequest& request)
{
    const int count = request.inRange(0, "the number of switches", 2, maxSwitches);
    Draft draft;
    draft.wiring.switches.resize(count);
    for (const auto& [a, b] : grownGraph(count, 4, request.numbers.back()))
        draft.wiring.links.push_back({a, b});
    return draft;
}

Draft regular(const GeneratorRequest& request)
{
    return regularOfDegree(request, request.inRange(1, "the number of neighbours", 2, maxSwitches - 1));
}

/// The first dimension runs fastest.
Draft grid(const GeneratorRequest& request, bool wraps)
{
    std::vector<int> sizes;
    int count = 1;
    for (std::size_t dimension = 0; dimension < request.numbers.size(); ++dimension) {
        sizes.push_back(request.inRange(dimension, "a size", 1, maxSwitches));
        count = request.withinLimit(std::int64_t{count} * sizes.back());
    }
    Draft draft;
    draft.wiring.switches.resize(count);
    for (int node = 0; node < count; ++node) {
        int stride = 1;
        for (const int size : sizes) {
            const int coordinate = node / stride % size;
            if (coordinate + 1 < size)
                draft.wiring.links.push_back({node, node + stride});
            if (wraps && size > 2 && coordinate == 0)
                draft.wiring.links.push_back({node, node + (size - 1) * stride});
            stride *= size;
        }
    }
    if (!wraps || sizes.size() != 1)
        draft.cells = gridCells(sizes);
    return draft;
}

Draft torus(const GeneratorRequest& request)
{
    return grid(request, true);
}

Draft mesh(const GeneratorRequest& request)
{
    return grid(request, false);
}

Draft hypercube(const GeneratorRequest& request)
{
    constexpr int mostDimensions = 14;
    static_assert(1 << mostDimensions == maxSwitches);
    const int dimensions = request.inRange(0, "the number of dimensions", 0, mostDimensions);
    return mesh({request.spec, std::vector<std::int64_t>(dimensions, 2)});
}

/// Two trees of half-up, half-down switches under one top level. Leaves are numbered first.
Draft fatTree(const GeneratorRequest& request)
{
    const int ports = request.inRange(0, "the number of ports", 2, maxPorts);
    if (ports % 2 == 1)
        request.refuse("the number of ports must be even");
    const int levels = request.numbers.size() > 1 ? request.inRange(1, "the number of levels", 2, 12) : 3;
    const int half = ports / 2;
    int top = 1;
    for (int level = 1; level < levels; ++level)
        top = request.withinLimit(std::int64_t{top} * half);
    const int width = 2 * top;

    Draft draft;
    draft.wiring.switches.resize(request.withinLimit((levels - 1) * width + top));
    addHosts(draft.wiring, width, half, request.spec);
    const double rise = std::max(1.0, width / 8.0);
    for (int level = 0, stride = 1; level + 1 < levels; ++level, stride *= half) {
        const int widthAbove = level + 2 == levels ? top : width;
        for (int place = 0; place < width; ++place) {
            const int first = place % widthAbove - place / stride % half * stride;
            for (int uplink = 0; uplink < half; ++uplink)
                draft.wiring.links.push_back(
                    {level * width + place, (level + 1) * width + first + uplink * stride});
            draft.cells.push_back({static_cast<double>(place), rise * (levels - 1 - level)});
        }
    }
    for (int place = 0; place < top; ++place)
        draft.cells.push_back({2 * place + 0.5, 0});
    return draft;
}

struct Generator {
    std::string_view form;
    char separator;
    std::size_t fewestNumbers;
    std::size_t mostNumbers;
    Draft (*make)(const GeneratorRequest&);
};

constexpr std::size_t mostSizes = 32;
constexpr Generator generators[] = {
    {"random:SWITCHES:SEED", ':', 2, 2, paperNetwork},
    {"grown:SWITCHES:SEED", ':', 2, 2, grown},
    {"regular:SWITCHES:NEIGHBOURS:SEED", ':', 3, 3, regular},
    {"torus:SIZExSIZE...", 'x', 1, mostSizes, torus},
    {"mesh:SIZExSIZE...", 'x', 1, mostSizes, mesh},
    {"ring:SWITCHES", ':', 1, 1, torus},
    {"hypercube:DIMENSIONS", ':', 1, 1, hypercube},
    {"fattree:PORTS[:LEVELS]", ':', 1, 2, fatTree},
    {"full:SWITCHES", ':', 1, 1, lowDiameter::hyperX},
    {"clos:LEAVES:SPINES:HOSTS", ':', 3, 3, lowDiameter::clos},
    {"dragonfly:HOSTS:SWITCHES:GLOBAL", ':', 3, 3, lowDiameter::dragonfly},
    {"slimfly:Q", ':', 1, 1, lowDiameter::slimFly},
    {"hyperx:SIZExSIZE...", 'x', 1, mostSizes, lowDiameter::hyperX},
};

const Generator* findGenerator(const std::string& spec)
{
    const std::string prefix = lowerCase(spec.substr(0, spec.find(':') + 1));
    for (const Generator& generator : generators)
        if (prefix == generator.form.substr(0, generator.form.find(':') + 1))
            return &generator;
    return nullptr;
}

} // namespace

bool isGeneratorSpec(const std::string& text)
{
    return findGenerator(text) != nullptr;
}

std::string generatorForms()
{
    std::string forms;
    for (const Generator& generator : generators)
        forms.append(forms.empty() ? "" : ", ").append(generator.form);
    return forms;
}

Draft generate(const std::string& spec)
{
    const Generator& generator = *findGenerator(spec);
    GeneratorRequest request{spec, {}};
    const std::string expected = "expected " + std::string(generator.form) + ", in whole numbers";
    for (const std::string& cell :
         splitCells(lowerCase(spec.substr(spec.find(':') + 1)), generator.separator)) {
        const auto number = parseInteger(cell);
        if (!number || *number < 0)
            request.refuse(expected);
        request.numbers.push_back(*number);
    }
    if (request.numbers.size() < generator.fewestNumbers || request.numbers.size() > generator.mostNumbers)
        request.refuse(expected);
    return generator.make(request);
}

void addHosts(Topology& wiring, int switches, int hostsEach, const std::string& source)
{
    if (hostsEach < 0)
        throw InputError(source, "the number of hosts on a switch cannot be negative");
    if (std::int64_t{switches} * hostsEach > maxHosts)
        throw InputError(source, "more than the limit of " + std::to_string(maxHosts) + " hosts");
    wiring.hosts.resize(switches * hostsEach);
    for (int host = 0; host < switches * hostsEach; ++host)
        wiring.hostLinks.push_back({host, host / hostsEach});
}

} // namespace cowsim
