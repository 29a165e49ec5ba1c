#include "cowsim/routing/RouteMapper.h"

#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/RouteFile.h"
#include "cowsim/routing/RoutingAlgorithm.h"
#include "cowsim/routing/TableSelector.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <limits>
#include <stdexcept>

namespace cowsim {
namespace {

/// Runs `work`, and blames a module for the input that it refuses.
template <class Work> auto blaming(const Component& module, Work work)
{
    try {
        return work();
    } catch (const std::invalid_argument& fault) {
        throw InputError(module.context().path(), fault.what());
    }
}

bool isModuleName(const std::string& name)
{
    return !name.empty() && std::all_of(name.begin(), name.end(), [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_';
    });
}

} // namespace

COWSIM_MODEL(RouteMapper);

void RouteMapper::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        choice.key = randomStream("paths").bits();
        choice.first = context().boolParameter("firstPath");
        choice.balance = context().boolParameter("balance");
    } else if (stage == Stage::Discover) {
        blaming(*this, [&] { discover(); });
    } else if (stage == Stage::Verify) {
        blaming(*this, [&] { verify(); });
    }
}

void RouteMapper::discover()
{
    switchNodes = findAll<SwitchNode>();
    hostNodes = findAll<HostNode>();
    if (switchNodes.size() > mostSwitches)
        throw std::invalid_argument("the network has " + std::to_string(switchNodes.size()) +
                                    " switches, more than the limit of " + std::to_string(mostSwitches));
    PortMap portMap = PortMap::explore(switchNodes, hostNodes);
    for (const auto& [parameter, fail] : {std::pair("failedLinks", &PortMap::failLinks),
                                          std::pair("failedSwitches", &PortMap::failSwitches)}) {
        try {
            (portMap.*fail)(context().stringParameter(parameter));
        } catch (const std::invalid_argument& fault) {
            refuse(parameter, fault.what());
        }
    }
    portMap.keepLargestPart(context().boolParameter("largestComponent"));
    graph = std::make_unique<RoutingGraph>(std::move(portMap));
    turns = std::make_unique<DependencyGraph>(*graph);

    if (const auto given = static_cast<int>(intParameter("root", -1, graph->switchCount() - 1)); given >= 0) {
        const std::vector<int>& inUse = graph->switchesFromCentre();
        if (std::find(inUse.begin(), inUse.end(), given) == inUse.end())
            refuse("root", "is switch " + std::to_string(given) + ", which has failed or is cut off");
        if (context().boolParameter("searchRoot"))
            refuse("searchRoot", "is set, but so is root; choose one");
        givenRoot = given;
    }
    for (int host = 0; host < hostCount(); ++host)
        hostNodes[host]->attach(*this, host);
}

int RouteMapper::distance(int source, int destination) const
{
    int nearest = std::numeric_limits<int>::max();
    for (const Attachment& start : fabric().attachmentsOf(source))
        nearest = std::min(nearest, fabric().distanceToHost(start.at, destination));
    return nearest;
}

void RouteMapper::admitRoute(int source, int destination, const Route& route)
{
    std::vector<int> taken;
    fabric().follow(source, destination, route, taken);
    turns->addRoute(taken);
}

void RouteMapper::prepareBaseline()
{
    baseline = blaming(*this, [&] { return tableNamed("UD").table.get(); });
}

void RouteMapper::baselineRoute(int source, int destination, Route& route) const
{
    baseline->lookUp(source, destination, route);
}

RouteMapper::TableInUse& RouteMapper::tableNamed(const std::string& name)
{
    if (const auto known = tables.find(name); known != tables.end())
        return known->second;
    const auto algorithms =
        isModuleName(name) ? findAll<RoutingAlgorithm>("^.tables." + name) : std::vector<RoutingAlgorithm*>();
    if (algorithms.empty())
        throw std::invalid_argument("names '" + name + "', but the module `tables` has no such algorithm");
    RoutingAlgorithm& algorithm = *algorithms.front();
    return tables[name] = {blaming(algorithm, [&] { return algorithm.computeTable(*this); }), {}};
}

const RouteTable& RouteMapper::useTable(const std::string& name, int host)
{
    TableInUse& inUse = tableNamed(name);
    inUse.hosts.push_back(host);
    return *inUse.table;
}

int RouteMapper::root()
{
    if (!sharedRoot)
        sharedRoot = context().boolParameter("searchRoot")
                         ? bestRoot(breadthFirstHeights)
                         : givenRoot.value_or(fabric().switchesFromCentre().front());
    return *sharedRoot;
}

int RouteMapper::bestRoot(Heights heights) const
{
    if (givenRoot)
        return *givenRoot;
    std::vector<int> roots = fabric().switchesFromCentre();
    // Each try costs a whole table, so larger networks get fewer.
    const std::size_t affordable =
        intParameter("rootSearchPaths", 1, std::numeric_limits<std::int64_t>::max()) /
        (roots.size() * roots.size());
    roots.resize(std::clamp<std::size_t>(affordable, 1, roots.size()));
    int best = roots.front();
    double leastLoad = std::numeric_limits<double>::infinity();
    for (std::size_t next = 0; roots.size() > 1 && next < roots.size(); ++next) {
        const MoveGraph legal =
            MoveGraph::upDown(fabric(), heights(fabric(), roots[next]), ForbiddenTurns::Avoided);
        const std::vector<double> loads = choosePaths(fabric(), legal, choice, roots[next])->channelLoads();
        if (const double load = *std::max_element(loads.begin(), loads.end()); load < leastLoad) {
            leastLoad = load;
            best = roots[next];
        }
    }
    return best;
}

std::optional<int> RouteMapper::rootInUse() const
{
    for (const auto& [name, inUse] : tables)
        if (!inUse.hosts.empty() && inUse.table->root())
            return inUse.table->root();
    return std::nullopt;
}

const TableSelector& RouteMapper::selectorOf(int host) const
{
    for (const Component* component : hostNode(host).context().componentsAt("^.selector"))
        if (const auto* selector = dynamic_cast<const TableSelector*>(component))
            return *selector;
    throw InputError(hostNode(host).context().path(), "has a selector that keeps no route tables to list");
}

std::vector<int> RouteMapper::prove(const DependencyGraph& graphOfTurns) const
{
    std::vector<int> found = graphOfTurns.findCycle();
    if (found.empty() || context().boolParameter("allowDeadlock"))
        return found;
    std::string text = "the routes can deadlock, as each of these links can wait for the next:";
    for (const int channel : found)
        text += "\n  " + fabric().describeChannel(channel);
    throw std::invalid_argument(text +
                                "\nSet the mapper's allowDeadlock (--allow-deadlock) to run them anyway.");
}

void RouteMapper::verify()
{
    for (const auto& [name, inUse] : tables) {
        std::vector<int> senders;
        std::copy_if(inUse.hosts.begin(), inUse.hosts.end(), std::back_inserter(senders),
                     [&](int host) { return needsNoTable.count(host) == 0; });
        if (!senders.empty())
            inUse.table->addTurns(fabric(), senders, *turns);
    }
    cycle = prove(*turns);
    // The baseline's packets never meet the selectors', so it is proved on its own.
    if (baseline != nullptr) {
        DependencyGraph baselineTurns(fabric());
        baseline->addTurns(fabric(), activeHosts(), baselineTurns);
        prove(baselineTurns);
    }
    if (const std::string file = context().fileParameter("routeFile"); !file.empty())
        writeRoutes(*this, file);
}

void RouteMapper::finish()
{
    context().recordScalar("root", rootInUse().value_or(-1), "");
    context().recordScalar("deadlockFree", cycle.empty() ? 1 : 0, "");
}

} // namespace cowsim
