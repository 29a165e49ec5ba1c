#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/FlowSelector.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"
#include "cowsim/routing/TableSelector.h"

#include <utility>

namespace cowsim {

/// All shortest paths, or with `heights` all the shortest up*/down* paths. Each switch picks among its
/// next links by a hash of the flow.
class EqualCostTable final : public RouteTable {
public:
    EqualCostTable(const RoutingGraph& itsFabric, std::uint64_t itsKey, std::vector<int> itsHeights = {},
                   std::optional<int> itsRoot = {})
        : fabric(itsFabric), key(itsKey), heights(std::move(itsHeights)), treeRoot(itsRoot),
          lengths(fabric.switchCount())
    {
        for (const int to : fabric.edgeSwitches())
            measureLengthsTo(to);
    }

    void lookUp(int source, int destination, Route& route) const override
    {
        lookUpFlow(source, destination, 0, route);
    }

    void lookUpFlow(int source, int destination, std::uint32_t flow, Route& route) const
    {
        const Attachment& start = *fabric.attachment(source, route.sourcePort);
        const Attachment& end = nearestPort(
            fabric, start, destination, [&](const Attachment& port) { return lengths[port.at][start.at]; });
        const std::uint64_t ends = mixKey(mixKey(mixKey(key, source), destination), flow);
        for (int state = start.at; switchOf(state) != end.at;) {
            options.clear();
            forEachOption(state, end.at, [&](int channel, int next) { options.emplace_back(channel, next); });
            // Each switch has a hash of its own, or the choice at one would fix that at the next.
            const auto [channel, next] = options[reduceBelow(mixKey(ends, state), options.size())];
            route.flits.push_back(fabric.channel(channel).port);
            state = next;
        }
        route.flits.push_back(end.port);
    }

    /// Of every path, as any may be some flow's. They are gathered as a mask for each channel.
    void addTurns(const RoutingGraph& /*fabric*/, const std::vector<int>& /*sources*/,
                  DependencyGraph& turns) const override
    {
        int widest = 0;
        for (int at = 0; at < fabric.switchCount(); ++at)
            widest = std::max(widest, fabric.degree(at));
        const std::size_t words = widest / 64 + 1;
        std::vector<std::uint64_t> after(fabric.channelCount() * words);
        for (const int to : fabric.edgeSwitches())
            markTurnsTo(to, words, after);
        for (int in = 0; in < fabric.channelCount(); ++in) {
            const int at = fabric.channel(in).to;
            for (int link = 0; link < fabric.degree(at); ++link)
                if ((after[in * words + link / 64] >> (link % 64) & 1U) != 0)
                    turns.add(in, fabric.firstChannel(at) + link);
        }
    }

    std::optional<int> root() const override { return treeRoot; }

private:
    // A state is a switch's number, plus the number of switches once the path has gone down.
    int stateCount() const { return fabric.switchCount() * (heights.empty() ? 1 : 2); }
    int switchOf(int state) const { return state % fabric.switchCount(); }

    /// -1 if the path may not go on to that switch.
    int stateAfter(int state, int to) const
    {
        if (heights.empty())
            return to;
        if (heights[to] < heights[switchOf(state)])
            return to + fabric.switchCount();
        return state < fabric.switchCount() ? to : -1;
    }

    void measureLengthsTo(int to)
    {
        std::vector<std::uint16_t>& length = lengths[to];
        length.assign(stateCount(), RoutingGraph::unreached);
        std::vector<int> found;
        for (int state = to; state < stateCount(); state += fabric.switchCount()) {
            length[state] = 0;
            found.push_back(state);
        }
        for (std::size_t next = 0; next < found.size(); ++next) {
            const int state = found[next];
            const int at = switchOf(state);
            for (int link = 0; link < fabric.degree(at); ++link) {
                const int neighbour = fabric.channel(fabric.firstChannel(at) + link).to;
                for (int before = neighbour; before < stateCount(); before += fabric.switchCount()) {
                    if (length[before] == RoutingGraph::unreached && stateAfter(before, at) == state) {
                        length[before] = length[state] + 1;
                        found.push_back(before);
                    }
                }
            }
        }
    }

    /// Calls visit(channel, next state) for each link that begins a shortest path.
    template <class Visit> void forEachOption(int state, int to, Visit visit) const
    {
        const int first = fabric.firstChannel(switchOf(state));
        const int last = first + fabric.degree(switchOf(state));
        for (int channel = first; channel < last; ++channel) {
            const int next = stateAfter(state, fabric.channel(channel).to);
            if (next >= 0 && lengths[to][next] + 1 == lengths[to][state])
                visit(channel, next);
        }
    }

    void markTurnsTo(int to, std::size_t words, std::vector<std::uint64_t>& after) const
    {
        std::vector<std::uint64_t> leaving(stateCount() * words);
        std::vector<int> reached = fabric.edgeSwitches();
        std::vector<bool> isReached(stateCount());
        for (const int state : reached)
            isReached[state] = true;
        std::vector<std::pair<int, int>> moves;
        for (std::size_t place = 0; place < reached.size(); ++place) {
            const int state = reached[place];
            forEachOption(state, to, [&](int channel, int next) {
                const int link = fabric.channel(channel).link;
                leaving[state * words + link / 64] |= std::uint64_t{1} << (link % 64);
                moves.emplace_back(channel, next);
                if (!isReached[next])
                    reached.push_back(next);
                isReached[next] = true;
            });
        }
        for (const auto& [channel, next] : moves)
            for (std::size_t word = 0; word < words; ++word)
                after[channel * words + word] |= leaving[next * words + word];
    }

    const RoutingGraph& fabric;
    std::uint64_t key;
    std::vector<int> heights;
    std::optional<int> treeRoot;
    std::vector<std::vector<std::uint16_t>> lengths; ///< to each switch with hosts, from each state
    mutable std::vector<std::pair<int, int>> options;
};

/// An EqualCostTable, as one flow sees it.
struct FlowView final : RouteTable {
    const EqualCostTable* table = nullptr;
    std::uint32_t flow = 0;

    void lookUp(int source, int destination, Route& route) const override
    {
        table->lookUpFlow(source, destination, flow, route);
    }
};

class EqualCostPaths : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        auto shortest = std::make_unique<EqualCostTable>(fabric, mapper.pathChoice().key);
        if (!context().boolParameter("avoidDeadlock"))
            return shortest;
        DependencyGraph turns(fabric);
        shortest->addTurns(fabric, fabric.activeHosts(), turns);
        if (turns.findCycle().empty())
            return shortest;
        context().warn(
            "the shortest paths of this topology can deadlock when no packet may be dropped, so ECMP "
            "keeps to up*/down* paths");
        const int root = mapper.root();
        return std::make_unique<EqualCostTable>(fabric, mapper.pathChoice().key,
                                                breadthFirstHeights(fabric, root), root);
    }
};

class EqualCostSelector : public TableSelector, public FlowSelector {
public:
    void initialize(Stage stage) override
    {
        if (stage != Stage::Prepare)
            return;
        view.table = dynamic_cast<const EqualCostTable*>(useTable("table"));
        if (view.table == nullptr)
            refuse("table", "must name an EqualCostPaths");
    }

    void setFlow(std::uint32_t flow) override { view.flow = flow; }

private:
    const RouteTable& chooseTable(int /*destination*/, Flits /*payloadBytes*/) override { return view; }

    FlowView view;
};

COWSIM_MODEL(EqualCostPaths);
COWSIM_MODEL(EqualCostSelector);

} // namespace cowsim
