#include "cowsim/topology/RandomRegular.h"

#include "cowsim/kernel/Random.h"

#include <algorithm>
#include <numeric>

namespace cowsim {
namespace {

/// A pairing succeeds about once in exp((degree^2 - 1) / 4) tries.
constexpr int largestPairedDegree = 5;
constexpr std::size_t swapsPerEdge = 30;

class SimpleGraph {
public:
    explicit SimpleGraph(int nodes) : nodes(nodes), adjacent(static_cast<std::size_t>(nodes) * nodes) {}

    const Edges& edges() const { return list; }
    bool canJoin(int a, int b) const { return a != b && !adjacent[a * nodes + b]; }

    void join(int a, int b)
    {
        list.emplace_back(a, b);
        mark(list.back(), true);
    }

    void replace(int edge, int a, int b)
    {
        mark(list[edge], false);
        list[edge] = {a, b};
        mark(list[edge], true);
    }

    void clear()
    {
        for (; !list.empty(); list.pop_back())
            mark(list.back(), false);
    }

    bool connected() const
    {
        std::vector<int> leader(nodes);
        std::iota(leader.begin(), leader.end(), 0);
        const auto find = [&](int node) {
            while (leader[node] != node)
                node = leader[node] = leader[leader[node]];
            return node;
        };
        int parts = nodes;
        for (const auto& [a, b] : list) {
            const int first = find(a);
            const int second = find(b);
            parts -= first != second ? 1 : 0;
            leader[first] = second;
        }
        return parts == 1;
    }

private:
    void mark(std::pair<int, int> edge, bool joined)
    {
        adjacent[edge.first * nodes + edge.second] = joined;
        adjacent[edge.second * nodes + edge.first] = joined;
    }

    int nodes;
    std::vector<bool> adjacent;
    Edges list;
};

/// Pairs the free ports at random. Mending a loop or a double link would favour some graphs, so it gives up.
bool pairPorts(SimpleGraph& graph, int nodes, int degree, Random& random)
{
    graph.clear();
    std::vector<int> owners;
    for (int node = 0; node < nodes; ++node)
        owners.insert(owners.end(), degree, node);
    while (!owners.empty()) {
        const int a = owners.back();
        owners.pop_back();
        std::swap(owners[random.below(owners.size())], owners.back());
        const int b = owners.back();
        owners.pop_back();
        if (!graph.canJoin(a, b))
            return false;
        graph.join(a, b);
    }
    return true;
}

void joinAsCirculant(SimpleGraph& graph, int nodes, int degree)
{
    for (int node = 0; node < nodes; ++node) {
        for (int step = 1; step <= degree / 2; ++step)
            graph.join(node, (node + step) % nodes);
        if (degree % 2 == 1 && node < nodes / 2)
            graph.join(node, node + nodes / 2);
    }
}

/// A Markov chain whose limit is uniform over the graphs with these degrees.
void swapEnds(SimpleGraph& graph, Random& random)
{
    const Edges& edges = graph.edges();
    for (std::size_t swap = 0; swap < swapsPerEdge * edges.size(); ++swap) {
        const int first = random.below(edges.size());
        const int second = random.below(edges.size());
        const auto [a, b] = edges[first];
        auto [c, d] = edges[second];
        if (random.below(2) == 1)
            std::swap(c, d);
        if (graph.canJoin(a, c) && graph.canJoin(b, d)) {
            graph.replace(first, a, c);
            graph.replace(second, b, d);
        }
    }
}

} // namespace

Edges randomRegularGraph(int nodes, int degree, std::uint64_t seed)
{
    Random random(mixKey(mixKey(seed, "topology"), static_cast<std::uint64_t>(nodes)));
    SimpleGraph graph(nodes);
    if (degree <= largestPairedDegree) {
        while (!pairPorts(graph, nodes, degree, random) || !graph.connected()) {
        }
    } else {
        joinAsCirculant(graph, nodes, degree);
        do
            swapEnds(graph, random);
        while (!graph.connected());
    }
    Edges edges = graph.edges();
    for (auto& [a, b] : edges)
        if (a > b)
            std::swap(a, b);
    std::sort(edges.begin(), edges.end());
    return edges;
}

Edges grownGraph(int nodes, int degree, std::uint64_t seed)
{
    Random random(mixKey(mixKey(seed, "grown topology"), static_cast<std::uint64_t>(nodes)));
    SimpleGraph graph(nodes);
    std::vector<int> freePorts(nodes, degree);
    const auto joinOneBelow = [&](int node, int end) {
        std::vector<int> partners;
        for (int other = 0; other < end; ++other)
            if (freePorts[other] > 0 && graph.canJoin(node, other))
                partners.push_back(other);
        if (partners.empty())
            return false;
        const int partner = partners[random.below(partners.size())];
        graph.join(node, partner);
        --freePorts[node];
        --freePorts[partner];
        return true;
    };
    for (int node = 1; node < nodes; ++node)
        joinOneBelow(node, node);
    for (int node = 0; node < nodes; ++node)
        while (freePorts[node] > 0 && joinOneBelow(node, nodes)) {
        }
    return graph.edges();
}

} // namespace cowsim
