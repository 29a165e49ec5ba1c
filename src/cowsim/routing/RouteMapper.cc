#include "cowsim/routing/RouteMapper.h"

#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/DestinationRoutes.h"
#include "cowsim/routing/ForwardingFile.h"
#include "cowsim/routing/IdleCables.h"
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
        choice.itbHost = itbHostRule();
        lanes = static_cast<int>(intParameter("lanes", 1, maxLanes));
    } else if (stage == Stage::Discover) {
        blaming(*this, [&] { discover(); });
    } else if (stage == Stage::Verify) {
        blaming(*this, [&] { verify(); });
    }
}

PortMap RouteMapper::cabling() const
{
    PortMap portMap =
        PortMap::explore(switchNodes, hostNodes, subnet() != nullptr ? subnet()->doubleParameter("gbps") : 0);
    for (const auto& [parameter, fail] : {std::pair("failedLinks", &PortMap::failLinks),
                                          std::pair("failedSwitches", &PortMap::failSwitches)}) {
        try {
            (portMap.*fail)(context().stringParameter(parameter));
        } catch (const std::invalid_argument& fault) {
            refuse(parameter, fault.what());
        }
    }
    portMap.keepLargestPart(context().boolParameter("largestComponent"));
    return portMap;
}

void RouteMapper::discover()
{
    switchNodes = findAll<SwitchNode>();
    hostNodes = findAll<HostNode>();
    if (switchNodes.size() > mostSwitches)
        throw std::invalid_argument("the network has " + std::to_string(switchNodes.size()) +
                                    " switches, more than the limit of " + std::to_string(mostSwitches));
    if (hostNodes.size() > mostHosts)
        throw std::invalid_argument("the network has " + std::to_string(hostNodes.size()) +
                                    " hosts, more than the limit of " + std::to_string(mostHosts));
    graph = std::make_unique<RoutingGraph>(cabling());
    graph->showProgress = [this](auto... progress) { context().showProgress(progress...); };
    if (hostNodes.size() > mostHostsInRouteFile && !context().fileParameter("routeFile").empty())
        refuse("routeFile", "has a row for each pair of hosts, and so a limit of " +
                                std::to_string(mostHostsInRouteFile) +
                                " hosts; write a .forwarding file instead");
    turns = std::make_unique<DependencyGraph>(*graph);

    if (const auto given = static_cast<int>(intParameter("root", -1, graph->switchCount() - 1)); given >= 0) {
        if (!graph->isInUse(given))
            refuse("root", "is switch " + std::to_string(given) + ", which has failed or is cut off");
        if (context().boolParameter("searchRoot"))
            refuse("searchRoot", "is set, but so is root; choose one");
        givenRoot = given;
    }
    if (context().boolParameter("shallowRoot")) {
        if (!choosesRootFreely())
            refuse("shallowRoot", "is set, but so is root or searchRoot; choose one");
        givenRoot = shallowestRoot(*graph);
    }
    for (int host = 0; host < hostCount(); ++host)
        hostNodes[host]->attach(*this, host);
}

const Context* RouteMapper::subnet() const
{
    const std::vector<Component*> found = context().componentsAt(context().stringParameter("subnetModule"));
    return found.empty() ? nullptr : &found.front()->context();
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
    turns->useLanesOf(route);
    requireLanes(turns->laneCount());
}

void RouteMapper::requireLanes(int needed) const
{
    if (needed <= lanes)
        return;
    const std::string advice = needed <= maxLanes ? "Give more with --lanes on InfiniBand, or take" : "Take";
    throw std::invalid_argument("the routes need " + std::to_string(needed) + " lanes, but the fabric has " +
                                std::to_string(lanes) + ". " + advice +
                                " a routing that needs one, such as UPDN" +
                                (fabric().switchCount() <= PathTable::mostSwitches ? " or UD_ITB" : ""));
}

void RouteMapper::requireAtMost(int switches) const
{
    if (fabric().switchCount() > switches)
        throw std::invalid_argument(
            "the network has " + std::to_string(fabric().switchCount()) +
            " switches, more than this routing's limit of " + std::to_string(switches) +
            "; AUTO, UPDN, FTREE, DOR and, on InfiniBand, MIN take " + std::to_string(mostSwitches));
}

void RouteMapper::prepareBaseline()
{
    baseline = blaming(*this, [&] { return tableNamed("UD").table.get(); });
}

void RouteMapper::baselineRoute(int source, int destination, Route& route) const
{
    baseline->lookUp(source, destination, route);
}

RoutingAlgorithm* RouteMapper::algorithmNamed(const std::string& name) const
{
    const auto algorithms =
        isModuleName(name) ? findAll<RoutingAlgorithm>("^.tables." + name) : std::vector<RoutingAlgorithm*>();
    return algorithms.empty() ? nullptr : algorithms.front();
}

RouteMapper::TableInUse& RouteMapper::tableNamed(const std::string& name)
{
    if (const auto known = tables.find(name); known != tables.end())
        return known->second;
    RoutingAlgorithm* algorithm = algorithmNamed(name);
    if (algorithm == nullptr)
        throw std::invalid_argument("names '" + name + "', but the module `tables` has no such algorithm");
    return tables[name] = {blaming(*algorithm, [&] { return algorithm->computeTable(*this); }), {}};
}

const RouteTable& RouteMapper::useTable(const std::string& name, int host)
{
    TableInUse& inUse = tableNamed(name);
    inUse.hosts.push_back(host);
    return *inUse.table;
}

ItbHost RouteMapper::itbHostRule() const
{
    const std::string rule = context().stringParameter("itbHost");
    if (rule != "drawn" && rule != "first" && rule != "link")
        refuse("itbHost", "must be drawn, first or link");
    return rule == "drawn" ? ItbHost::Drawn : rule == "first" ? ItbHost::First : ItbHost::OfLink;
}

int RouteMapper::root()
{
    rootAsked = true;
    if (!sharedRoot)
        sharedRoot = context().boolParameter("searchRoot") ? bestRoot(breadthFirstHeights)
                     : givenRoot                           ? *givenRoot
                                                           : fabric().switchesFromCentre().front();
    return *sharedRoot;
}

int RouteMapper::bestRoot(Heights heights) const
{
    rootAsked = true;
    if (givenRoot)
        return *givenRoot;
    requireAtMost(PathTable::mostSwitches);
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

std::string RouteMapper::chosenRouting() const
{
    for (const auto& [name, inUse] : tables)
        if (const auto* routes = dynamic_cast<const DestinationRoutes*>(inUse.table.get()))
            if (!inUse.hosts.empty() && !routes->chosenAs.empty())
                return routes->chosenAs;
    return "";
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
    requireLanes(turns->laneCount());
    cycle = prove(*turns);
    // The baseline's packets never meet the selectors', so it is proved on its own.
    if (baseline != nullptr) {
        DependencyGraph baselineTurns(fabric());
        baseline->addTurns(fabric(), activeHosts(), baselineTurns);
        prove(baselineTurns);
    }
    if (const std::string file = context().fileParameter("routeFile"); !file.empty())
        writeRoutes(*this, file);
    if (const std::string file = context().fileParameter("forwardingFile"); !file.empty())
        writeForwarding(commonDestinationRoutes(*this), file);
    if (needsNoTable.empty())
        warnOfIdleCables();
    warnOfUnusedSettings();
}

void RouteMapper::warnOfUnusedSettings() const
{
    if (!rootAsked && !choosesRootFreely())
        context().warn("these routes have no root, so the mapper's root and searchRoot (--root) do nothing");
    if (!choiceAsked && choice.first)
        context().warn("these routes do not draw among paths, so the mapper's firstPath does nothing");
    if (!choiceAsked && choice.itbHost != ItbHost::Drawn)
        context().warn("these routes do not choose ITB hosts, so the mapper's itbHost does nothing");
}

void RouteMapper::warnOfIdleCables() const
{
    std::vector<bool> used(fabric().channelCount());
    std::string names;
    for (const auto& [name, inUse] : tables) {
        if (inUse.hosts.empty())
            continue;
        const std::vector<double> loads = inUse.table->channelLoads();
        if (loads.empty())
            return;
        for (std::size_t id = 0; id < used.size(); ++id)
            used[id] = used[id] || loads[id] > 0;
        names += (names.empty() ? "" : " and ") + name;
    }
    if (const int idle = names.empty() ? 0 : wastedCables(fabric(), used); idle > 0)
        context().warn("the routes of " + names + " leave " + std::to_string(idle) + " of the " +
                       std::to_string(fabric().channelCount() / 2) + " cables between switches idle; " +
                       "--routing AUTO may carry much more");
}

void RouteMapper::finish()
{
    context().recordScalar("root", rootInUse().value_or(-1), "");
    context().recordScalar("deadlockFree", cycle.empty() ? 1 : 0, "");
    if (lanes > 1)
        context().recordScalar("lanesUsed", lanesUsed(), "");
    if (const std::string chosen = chosenRouting(); !chosen.empty())
        context().recordScalar("chose:" + chosen, 1, "");
}

} // namespace cowsim
