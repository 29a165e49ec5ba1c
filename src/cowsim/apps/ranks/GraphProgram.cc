#include "cowsim/apps/ranks/GraphProgram.h"

#include "cowsim/kernel/InputError.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <string_view>

namespace cowsim::ranks {
namespace {

constexpr std::string_view graphMark = "cowsim-graph 1\n\n";

constexpr std::int64_t largestTag = std::numeric_limits<std::uint32_t>::max() - 1;

} // namespace

/// Reads columns of numbers, each of which is stored in as few bytes as its range needs.
class GraphProgram::Reader {
public:
    explicit Reader(const std::string& file)
        : name(file), stream(file, std::ios::binary), size(std::filesystem::file_size(file))
    {
        stream.seekg(graphMark.size());
    }

    void require(bool sound) const
    {
        if (!sound)
            throw InputError(name, "this graph is cut off or damaged; write it again with cowsim app --save");
    }

    template <class T> T number()
    {
        T value{};
        require(static_cast<bool>(stream.read(reinterpret_cast<char*>(&value), sizeof value)));
        return value;
    }

    /// Of things that take at least a byte each in the file.
    std::size_t count()
    {
        const auto value = number<std::uint32_t>();
        require(value <= size);
        return value;
    }

    std::vector<std::int64_t> column(std::int64_t least, std::int64_t most)
    {
        std::vector<std::int64_t> values(count());
        const auto width = number<std::uint32_t>();
        const auto base = number<std::int64_t>();
        require(width >= 1 && width <= 8 && base >= least && base <= most);
        std::vector<char> bytes(values.size() * width + sizeof(std::uint64_t));
        require(static_cast<bool>(
            stream.read(bytes.data(), static_cast<std::streamsize>(values.size() * width))));
        const std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * width);
        for (std::size_t place = 0; place < values.size(); ++place) {
            std::uint64_t entry = 0;
            std::memcpy(&entry, &bytes[place * width], sizeof entry);
            require((entry & mask) <= static_cast<std::uint64_t>(most - base));
            values[place] = base + static_cast<std::int64_t>(entry & mask);
        }
        return values;
    }

    bool atEnd() { return stream.peek() == std::ifstream::traits_type::eof(); }

private:
    std::string name;
    std::ifstream stream;
    std::uintmax_t size;
};

bool GraphProgram::recognises(const std::string& file)
{
    std::string start(graphMark.size(), ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == graphMark;
}

GraphProgram::GraphProgram(const std::string& file) : firstNode{0}
{
    Reader reader(file);
    const std::size_t allRanks = reader.count();
    nodes.reserve(reader.count() + 1);
    awaited.reserve(nodes.capacity());
    edges.reserve(reader.count());
    cpuCount = reader.number<std::int32_t>();
    nicCount = reader.number<std::int32_t>();
    reader.require(allRanks >= 1 && allRanks <= mostRanks && std::min(cpuCount, nicCount) >= 1 &&
                   std::max(cpuCount, nicCount) <= 256);
    rankCount = static_cast<int>(allRanks);
    while (!reader.atEnd())
        readSection(reader);
    reader.require(firstNode.size() == allRanks + 1);
    nodes.emplace_back().firstEdge = static_cast<std::uint32_t>(edges.size());
    if (cpuCount > 1)
        latest.resize(awaited.size());
}

void GraphProgram::readSection(Reader& reader)
{
    constexpr std::int64_t mostEntries = std::numeric_limits<std::int32_t>::max();
    const auto nodesOfRank = reader.column(0, mostEntries);
    const auto kind = reader.column(0, static_cast<int>(Operation::Kind::Compute));
    const auto amount = reader.column(0, longestComputation / 1000);
    const auto peer = reader.column(anySource, rankCount - 1);
    const auto tag = reader.column(anyTag, largestTag);
    const auto cpu = reader.column(0, cpuCount - 1);
    const auto nic = reader.column(0, nicCount - 1);
    const auto edgesOfNode = reader.column(0, mostEntries);
    const auto targets = reader.column(0, 2 * mostEntries);
    const auto sum = [](const auto& counts) {
        return static_cast<std::size_t>(std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
    };
    for (const auto* column : {&kind, &amount, &peer, &tag, &cpu, &nic, &edgesOfNode})
        reader.require(column->size() == sum(nodesOfRank));
    reader.require(targets.size() == sum(edgesOfNode) && nodes.size() + kind.size() <= mostEntries);

    const std::size_t origin = nodes.size();
    awaited.resize(origin + kind.size());
    auto target = targets.begin();
    for (const std::int64_t count : nodesOfRank) {
        const std::size_t first = nodes.size();
        const std::size_t end = first + count;
        for (std::size_t place = first - origin; place < end - origin; ++place) {
            const auto what = static_cast<Operation::Kind>(kind[place]);
            const bool computes = what == Operation::Kind::Compute;
            reader.require((computes || amount[place] <= mostBytes) &&
                           (peer[place] >= 0 || what == Operation::Kind::Receive));
            nodes.push_back({amount[place] * (computes ? 1000 : 1), static_cast<std::int32_t>(peer[place]),
                             static_cast<std::int32_t>(tag[place]), static_cast<std::uint32_t>(edges.size()),
                             what, static_cast<std::uint8_t>(cpu[place]),
                             static_cast<std::uint8_t>(nic[place])});
            for (std::int64_t edge = 0; edge < edgesOfNode[place]; ++edge, ++target) {
                const std::size_t dependant = origin + *target / 2;
                reader.require(dependant >= first && dependant < end);
                ++awaited[dependant];
                waitsForStarts = waitsForStarts || *target % 2 == 1;
                edges.push_back(static_cast<std::uint32_t>(2 * origin + *target));
            }
        }
        firstNode.push_back(static_cast<std::uint32_t>(end));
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
