#include "cowsim/apps/ranks/GraphProgram.h"

#include "cowsim/kernel/InputError.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace cowsim::ranks {
namespace {

constexpr std::string_view graphMark = "cowsim-graph 1\n\n";

template <class T> void readArray(std::istream& stream, std::vector<T>& items, std::size_t count)
{
    items.resize(std::max(count, items.size()));
    stream.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * sizeof(T)));
}

} // namespace

bool GraphProgram::recognises(const std::string& file)
{
    std::string start(graphMark.size(), ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == graphMark;
}

GraphProgram::GraphProgram(const std::string& file)
{
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(graphMark.size());
    std::vector<std::uint32_t> counts;
    readArray(stream, counts, 3);
    const std::uint64_t rankCount = counts[0];
    const std::uint64_t nodeCount = counts[1];
    const std::uint64_t edgeCount = counts[2];
    const std::uint64_t size =
        graphMark.size() + sizeof(std::uint32_t) * (4 + rankCount + edgeCount) + sizeof(Node) * nodeCount;
    if (!stream || rankCount < 1 || rankCount > mostRanks || size != std::filesystem::file_size(file))
        throw InputError(file, "this graph is cut off or damaged; write it again with cowsim app --save");
    readArray(stream, firstNode, rankCount + 1);
    nodes.resize(nodeCount + 1);
    readArray(stream, nodes, nodeCount);
    nodes.back().firstEdge = static_cast<std::uint32_t>(edgeCount);
    readArray(stream, edges, edgeCount);
    checkAndCount(file);
    if (cpuCount > 1)
        latest.resize(nodeCount);
}

void GraphProgram::checkAndCount(const std::string& file)
{
    const auto require = [&](bool sound) {
        if (!sound)
            throw InputError(file, "this graph is damaged; write it again with cowsim app --save");
    };
    require(firstNode.front() == 0 && firstNode.back() == nodes.size() - 1 &&
            std::is_sorted(firstNode.begin(), firstNode.end()));
    awaited.resize(nodes.size() - 1);
    for (int rank = 0; rank < ranks(); ++rank) {
        for (std::uint32_t id = firstNode[rank]; id < firstNode[rank + 1]; ++id) {
            const Node& node = nodes[id];
            const std::uint32_t end = nodes[id + 1].firstEdge;
            require(node.kind <= Operation::Kind::Compute && node.firstEdge <= end && end <= edges.size());
            require(node.amount >= 0 &&
                    node.amount <= (node.kind == Operation::Kind::Compute ? longestComputation : mostBytes));
            require(node.peer < ranks() &&
                    node.peer >= (node.kind == Operation::Kind::Receive ? anySource : 0));
            cpuCount = std::max(cpuCount, node.cpu + 1);
            nicCount = std::max(nicCount, node.nic + 1);
            for (std::uint32_t edge = node.firstEdge; edge < end; ++edge) {
                const std::uint32_t dependant = edges[edge] / 2;
                require(dependant >= firstNode[rank] && dependant < firstNode[rank + 1]);
                ++awaited[dependant];
                waitsForStarts = waitsForStarts || edges[edge] % 2 == 1;
            }
        }
    }
}

void GraphProgram::release(std::uint32_t id, const Moment& when, Releases& out) const
{
    const Node& node = nodes[id];
    out.push_back({{node.amount, id, {node.peer, node.tag, 0}, node.kind, node.cpu, node.nic}, when});
}

void GraphProgram::begin(int rank, const Moment& when, Releases& out)
{
    for (std::uint32_t id = firstNode[rank]; id < firstNode[rank + 1]; ++id)
        if (awaited[id] == 0)
            release(id, when, out);
}

void GraphProgram::notify(std::uint32_t id, bool ofStart, const Moment& when, Releases& out)
{
    for (std::uint32_t edge = nodes[id].firstEdge; edge < nodes[id + 1].firstEdge; ++edge) {
        if ((edges[edge] % 2 == 1) != ofStart)
            continue;
        const std::uint32_t dependant = edges[edge] / 2;
        const Moment& ready = latest.empty() ? when : latest[dependant] = later(when, latest[dependant]);
        if (--awaited[dependant] == 0)
            release(dependant, ready, out);
    }
}

void GraphProgram::started(int /*rank*/, std::uint32_t id, const Moment& when, Releases& out)
{
    if (waitsForStarts)
        notify(id, true, when, out);
}

void GraphProgram::finished(int /*rank*/, std::uint32_t id, const Moment& when, Releases& out)
{
    notify(id, false, when, out);
}

bool GraphProgram::holdsBack(int rank)
{
    return std::any_of(awaited.begin() + firstNode[rank], awaited.begin() + firstNode[rank + 1],
                       [](std::uint32_t count) { return count > 0; });
}

} // namespace cowsim::ranks
