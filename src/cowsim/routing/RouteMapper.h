#pragma once

#include "cowsim/net/PathSelector.h"
#include "cowsim/routing/PathChoice.h"
#include "cowsim/routing/RouteTable.h"
#include "cowsim/routing/SpanningTrees.h"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cowsim {

class RoutingAlgorithm;
class TableSelector;

/// The mapper: explores the wiring, has route tables computed on demand, and proves them free of deadlock.
class RouteMapper : public HostDirectory, public BaselineRouter {
public:
    static constexpr std::size_t mostSwitches = 16384;
    static constexpr std::size_t mostHosts = 131072;

    void initialize(Stage stage) override;
    void finish() override;

    int hostCount() const override { return fabric().hostCount(); }
    const std::vector<int>& activeHosts() const override { return fabric().activeHosts(); }
    bool portWorks(int host, int port) const override { return fabric().attachment(host, port) != nullptr; }
    bool portReaches(int host, int port, int destination) const override
    {
        return fabric().railCount() == 1 ||
               fabric().reaches(fabric().attachment(host, port)->at, destination);
    }
    int lanesUsed() const override { return turns->laneCount(); }
    int distance(int source, int destination) const override;
    void admitRoute(int source, int destination, const Route& route) override;
    void allRoutesGiven(int host) override { needsNoTable.insert(host); }

    void prepareBaseline() override;
    void baselineRoute(int source, int destination, Route& route) const override;

    /// In Stage::Prepare: the table of the algorithm with this name in `tables`, whose routes from `host`
    /// then take part in the proof. Throws std::invalid_argument if there is no such algorithm.
    const RouteTable& useTable(const std::string& name, int host);

    /// The submodule of `tables` with this name; null if there is none.
    RoutingAlgorithm* algorithmNamed(const std::string& name) const;

    const RoutingGraph& fabric() const { return *graph; }
    const PathChoice& pathChoice() const
    {
        choiceAsked = true;
        return choice;
    }
    /// The module with the rate, MTU and header of a fabric of packets; null on Myrinet.
    const Context* subnet() const;
    int laneLimit() const { return lanes; }
    /// For algorithms. These throw std::invalid_argument if the fabric has fewer lanes, or more switches.
    void requireLanes(int needed) const;
    void requireAtMost(int switches) const;
    /// The root that all breadth-first tables share, so that they may be mixed.
    int root();
    /// Whether the user has neither given a root nor asked for a search.
    bool choosesRootFreely() const { return !givenRoot && !context().boolParameter("searchRoot"); }
    /// The root that the user gave, or else the one with the lowest peak of legal paths on a link.
    int bestRoot(Heights heights) const;
    /// The root of the hosts' tables, if they have one.
    std::optional<int> rootInUse() const;
    /// The routing that AUTO chose for the hosts; empty under any other.
    std::string chosenRouting() const;
    /// After Stage::Verify: channels that can wait on each other; none if the routes are free of deadlock.
    const std::vector<int>& dependencyCycle() const { return cycle; }

    /// The cables that work when the run starts.
    PortMap cabling() const;
    /// In Stage::Verify, after the mapper's own: computes and proves the hosts' tables anew for fewer
    /// cables. Returns the plan's number, or throws std::invalid_argument with the cause.
    std::size_t planRerouting(PortMap cables);
    /// From now on the hosts use that plan's tables. Returns the network that they know.
    const RoutingGraph& adoptRerouting(std::size_t number);

    const SwitchNode& switchNode(int at) const { return *switchNodes[at]; }
    const HostNode& hostNode(int host) const { return *hostNodes[host]; }
    const TableSelector& selectorOf(int host) const;

private:
    struct TableInUse {
        std::unique_ptr<RouteTable> table;
        std::vector<int> hosts;
    };

    struct Rerouting {
        std::unique_ptr<RoutingGraph> graph;
        std::map<std::string, std::unique_ptr<RouteTable>> tables;
    };

    void discover();
    TableInUse& tableNamed(const std::string& name);
    std::vector<int> prove(const DependencyGraph& graphOfTurns) const;
    void verify();
    ItbHost itbHostRule() const;
    void warnOfIdleCables() const;
    void warnOfUnusedSettings() const;

    std::vector<SwitchNode*> switchNodes;
    std::vector<HostNode*> hostNodes;
    std::unique_ptr<RoutingGraph> graph;
    PathChoice choice;
    int lanes = 1;
    mutable bool choiceAsked = false;
    mutable bool rootAsked = false;
    std::optional<int> givenRoot;
    std::optional<int> sharedRoot;
    std::map<std::string, TableInUse> tables;
    std::set<int> needsNoTable;
    const RouteTable* baseline = nullptr;
    std::unique_ptr<DependencyGraph> turns;
    std::vector<int> cycle;
    std::vector<Rerouting> reroutings;
};

} // namespace cowsim
