#include "cowsim/routing/ForwardingFile.h"

#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/InputError.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace cowsim {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file's numbers are copied as they are");

constexpr std::string_view forwardingMark = "cowsim-forwarding ";
constexpr std::array<std::string_view, 3> laneRuleNames{"level", "tables", "hop"};
constexpr std::size_t serviceLevels = 16;
constexpr std::size_t mostEntries = std::size_t{1} << 30U;

struct Sizes {
    std::size_t switches = 0;
    std::size_t ends = 0;
    std::size_t ports = 0; ///< of the lane tables; 0 without them
    bool hasLevels = false;
    LaneRule rule = LaneRule::Level;

    std::size_t portEntries() const { return switches * ends; }
    std::size_t levelEntries() const { return hasLevels ? ends * ends : 0; }
    std::size_t laneEntries() const { return switches * ports * ports * serviceLevels; }

    void check() const
    {
        if (std::max({portEntries(), levelEntries(), laneEntries()}) > mostEntries)
            throw std::invalid_argument("the forwarding tables have more than the limit of " +
                                        std::to_string(mostEntries) + " entries");
    }
};

Sizes readSizes(std::istream& stream)
{
    std::array<char, 128> line{};
    stream.getline(line.data(), line.size());
    const std::vector<std::string_view> words = splitWords(line.data(), " ");
    if (words.size() > 1 && words[1] != "1")
        throw std::invalid_argument("the file is not of version 1, the only one that this cowsim reads");
    const char* const form =
        "the first line is not 'cowsim-forwarding 1 SWITCHES ENDS PORTS LEVELS level|tables|hop'";
    if (!stream || words.size() != 7)
        throw std::invalid_argument(form);
    const auto number = [&](std::size_t word, std::int64_t most) {
        const auto value = parseInteger(words[word]);
        if (!value || *value < 0 || *value > most)
            throw std::invalid_argument(form);
        return static_cast<std::size_t>(*value);
    };
    const std::size_t rule =
        std::find(laneRuleNames.begin(), laneRuleNames.end(), words[6]) - laneRuleNames.begin();
    const Sizes sizes{number(2, 1 << 24), number(3, 1 << 24), number(4, maxPorts), number(5, 1) == 1,
                      static_cast<LaneRule>(rule)};
    if (rule == laneRuleNames.size() || (sizes.rule == LaneRule::Tables) != (sizes.ports > 0))
        throw std::invalid_argument(form);
    sizes.check();
    return sizes;
}

template <class T> std::vector<T> readArray(std::istream& stream, std::size_t count)
{
    std::vector<T> values(count);
    if (!stream.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(count * sizeof(T))))
        throw std::invalid_argument("the file cannot be read to its end");
    return values;
}

template <class T> void writeArray(std::ostream& stream, std::vector<T>& values)
{
    stream.write(reinterpret_cast<const char*>(values.data()),
                 static_cast<std::streamsize>(values.size() * sizeof(T)));
    values.clear();
}

std::string describeEnd(const Attachment& end)
{
    return "host " + std::to_string(end.host) +
           (end.hostPort == 0 ? "" : " (port @" + std::to_string(end.hostPort) + ")");
}

class ImportedForwarding final : public DestinationRoutes {
public:
    ImportedForwarding(const RoutingGraph& itsFabric, const std::string& file)
        : DestinationRoutes(itsFabric, maxPorts), places(itsFabric.switchCount())
    {
        std::ifstream stream(file, std::ios::binary);
        sizes = readSizes(stream);
        const std::size_t bytes = static_cast<std::size_t>(stream.tellg()) + 8 * sizes.ends +
                                  2 * sizes.portEntries() + sizes.levelEntries() + sizes.laneEntries();
        if (const auto found = std::filesystem::file_size(file); found != bytes)
            throw std::invalid_argument("the file has " + std::to_string(found) +
                                        " bytes, but its first line calls for " + std::to_string(bytes));
        if (sizes.switches != places.size())
            throw std::invalid_argument("the tables are for " + std::to_string(sizes.switches) +
                                        " switches, but the network has " + std::to_string(places.size()));
        placeEnds(readArray<std::int32_t>(stream, 2 * sizes.ends));
        ports = readArray<std::int16_t>(stream, sizes.portEntries());
        levels = readArray<std::uint8_t>(stream, sizes.levelEntries());
        lanes = readArray<std::uint8_t>(stream, sizes.laneEntries());
        const auto tooHigh = [](std::uint8_t value) { return value >= serviceLevels; };
        if (std::any_of(levels.begin(), levels.end(), tooHigh) ||
            std::any_of(lanes.begin(), lanes.end(), tooHigh))
            throw std::invalid_argument("the file has a service level or a lane above 15");
        forEachWay([&](const Attachment& end) { checkPathsTo(end); });
    }

    int nextChannel(int at, const Attachment& end) const override
    {
        const int out = listedPort(at, end);
        return farEnd(at, out).kind == FarEnd::Switch ? fabric.channelAt(at, out) : noChannel;
    }
    bool hasLevels() const override { return sizes.hasLevels; }
    int level(const Attachment& start, const Attachment& end) const override
    {
        return sizes.hasLevels ? levels[placeOf(start) * sizes.ends + placeOf(end)] : 0;
    }
    LaneRule laneRule() const override { return sizes.rule; }
    int tableLane(int at, int in, int out, int level) const override
    {
        if (static_cast<std::size_t>(std::max(in, out)) >= sizes.ports)
            return maxLanes;
        return lanes[((at * sizes.ports + in) * sizes.ports + out) * serviceLevels + level];
    }

private:
    bool tellsSendersApart() const override { return sizes.hasLevels || sizes.rule == LaneRule::Tables; }
    std::size_t placeOf(const Attachment& end) const { return places[end.at][end.rank]; }
    int listedPort(int at, const Attachment& end) const { return ports[at * sizes.ends + placeOf(end)]; }

    FarEnd farEnd(int at, int out) const
    {
        return out >= 0 && out < static_cast<int>(fabric.portsOf(at).size()) ? fabric.portsOf(at)[out]
                                                                             : FarEnd();
    }

    void placeEnds(const std::vector<std::int32_t>& ends)
    {
        for (const int at : fabric.edgeSwitches())
            places[at].assign(fabric.attachmentsAt(at).size(), sizes.ends);
        for (std::size_t place = 0; place < sizes.ends; ++place) {
            const int host = ends[2 * place];
            if (host < 0 || host >= fabric.hostCount())
                throw std::invalid_argument("the tables name host " + std::to_string(host) +
                                            ", but the hosts are 0 to " +
                                            std::to_string(fabric.hostCount() - 1));
            if (const Attachment* end = fabric.attachment(host, ends[2 * place + 1])) {
                if (placeOf(*end) != sizes.ends)
                    throw std::invalid_argument("the tables name " + describeEnd(*end) + " twice");
                places[end->at][end->rank] = place;
            }
        }
        forEachWay([&](const Attachment& end) {
            if (placeOf(end) == sizes.ends)
                throw std::invalid_argument("the tables lack " + describeEnd(end));
        });
    }

    void checkPathsTo(const Attachment& end) const
    {
        std::vector<int> passedBy(fabric.switchCount(), -1);
        for (const int from : fabric.edgeSwitches()) {
            if (!fabric.connects(from, end.at))
                continue;
            const auto refuse = [&](int at, const std::string& cause) {
                throw std::invalid_argument(
                    "the route from " + describeEnd(fabric.attachmentsAt(from).front()) + " to " +
                    describeEnd(end) + " " + cause + " at switch " + std::to_string(at));
            };
            for (int at = from; passedBy[at] < 0;) {
                passedBy[at] = from;
                const int out = listedPort(at, end);
                if (at == end.at && out == end.port)
                    break;
                if (out < 0)
                    refuse(at, "finds no entry");
                const FarEnd next = farEnd(at, out);
                if (next.kind != FarEnd::Switch || at == end.at)
                    refuse(at, "takes port " + std::to_string(out) +
                                   (next.kind == FarEnd::Nothing ? ", which has no working cable,"
                                                                 : ", which leads elsewhere,"));
                if (at = next.node; passedBy[at] == from)
                    refuse(at, "runs in a circle");
            }
        }
    }

    Sizes sizes;
    std::vector<std::vector<std::size_t>> places; ///< among the file's ends, by switch and rank
    std::vector<std::int16_t> ports;
    std::vector<std::uint8_t> levels;
    std::vector<std::uint8_t> lanes;
};

void writeLevels(const DestinationRoutes& routes, const std::vector<Attachment>& ends, std::ostream& out)
{
    std::vector<std::uint8_t> row;
    for (const Attachment& start : ends) {
        for (const Attachment& end : ends)
            row.push_back(static_cast<std::uint8_t>(routes.level(start, end)));
        if (*std::max_element(row.begin(), row.end()) >= serviceLevels)
            throw std::invalid_argument(
                "the routes need more than the 16 service levels of forwarding tables");
        writeArray(out, row);
    }
}

void writeLanes(const DestinationRoutes& routes, const Sizes& sizes, std::ostream& stream)
{
    std::vector<std::uint8_t> row;
    for (int at = 0; at < static_cast<int>(sizes.switches); ++at) {
        const auto own = static_cast<int>(routes.graph().portsOf(at).size());
        for (int in = 0; in < static_cast<int>(sizes.ports); ++in)
            for (int out = 0; out < static_cast<int>(sizes.ports); ++out)
                for (int level = 0; level < static_cast<int>(serviceLevels); ++level)
                    row.push_back(static_cast<std::uint8_t>(
                        in < own && out < own ? routes.tableLane(at, in, out, level) : 0));
        writeArray(stream, row);
    }
}

} // namespace

bool isForwardingFile(const std::string& file)
{
    std::error_code reportedOnReading;
    if (!std::filesystem::is_regular_file(file, reportedOnReading))
        return false;
    std::string start(forwardingMark.size(), ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == forwardingMark;
}

std::unique_ptr<DestinationRoutes> readForwarding(const RoutingGraph& fabric, const std::string& file)
{
    try {
        return std::make_unique<ImportedForwarding>(fabric, file);
    } catch (const std::invalid_argument& fault) {
        throw InputError(file, fault.what());
    }
}

void writeForwarding(const DestinationRoutes& routes, const std::string& file)
{
    const RoutingGraph& fabric = routes.graph();
    std::vector<Attachment> ends;
    for (const int at : fabric.edgeSwitches())
        ends.insert(ends.end(), fabric.attachmentsAt(at).begin(), fabric.attachmentsAt(at).end());
    std::sort(ends.begin(), ends.end(), [](const Attachment& a, const Attachment& b) {
        return std::pair(a.host, a.hostPort) < std::pair(b.host, b.hostPort);
    });
    Sizes sizes{static_cast<std::size_t>(fabric.switchCount()), ends.size(), 0, routes.hasLevels(),
                routes.laneRule()};
    for (int at = 0; at < fabric.switchCount() && sizes.rule == LaneRule::Tables; ++at)
        sizes.ports = std::max(sizes.ports, fabric.portsOf(at).size());
    sizes.check();

    AtomicFile target(file);
    std::ostream& out = target.out();
    out << forwardingMark << "1 " << sizes.switches << ' ' << sizes.ends << ' ' << sizes.ports << ' '
        << (sizes.hasLevels ? 1 : 0) << ' ' << laneRuleNames[static_cast<std::size_t>(sizes.rule)] << '\n';
    std::vector<std::int32_t> names;
    for (const Attachment& end : ends)
        names.insert(names.end(), {end.host, end.hostPort});
    writeArray(out, names);
    std::vector<std::int16_t> row;
    for (int at = 0; at < fabric.switchCount(); ++at) {
        fabric.showProgress("writing the table of switch", at, sizes.switches);
        for (const Attachment& end : ends)
            row.push_back(static_cast<std::int16_t>(routes.port(at, end)));
        writeArray(out, row);
    }
    if (sizes.hasLevels)
        writeLevels(routes, ends, out);
    writeLanes(routes, sizes, out);
    target.commit();
}

} // namespace cowsim
