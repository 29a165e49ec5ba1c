#include "cowsim/routing/RouteFile.h"

#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/net/TrafficSource.h"
#include "cowsim/routing/ForwardingFile.h"
#include "cowsim/routing/RoutingAlgorithm.h"
#include "cowsim/routing/TableSelector.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace cowsim {
namespace {

const RouteTable& mainTable(const RouteMapper& mapper, int host)
{
    double bytes = 0;
    for (const Component* component : mapper.hostNode(host).context().componentsAt("^.source"))
        if (const auto* source = dynamic_cast<const TrafficSource*>(component))
            bytes = source->meanBytes();
    const std::vector<TableShare> shares = mapper.selectorOf(host).tablesUnderLoad(static_cast<Flits>(bytes));
    const auto rarer = [](TableShare a, TableShare b) { return a.share < b.share; };
    return *std::max_element(shares.begin(), shares.end(), rarer)->table;
}

/// A route for each source port and destination, as a file lists them.
class ListedRoutes final : public RouteTable {
public:
    explicit ListedRoutes(const RoutingGraph& itsFabric)
        : fabric(itsFabric), rows(itsFabric.hostCount()), loads(itsFabric.channelCount())
    {
    }

    void add(int source, int destination, const Route& route)
    {
        fabric.follow(source, destination, route, taken);
        for (const int laned : taken)
            if (laned != RoutingGraph::cut)
                ++loads[channelOf(laned)];
        rows[source].resize(fabric.attachmentsOf(source).size() * fabric.hostCount());
        Entry& entry = rows[source][column(source, route.sourcePort, destination)];
        if (entry.length > 0)
            throw std::invalid_argument("a second route " + describe(source, route.sourcePort, destination));
        entry = {static_cast<std::uint32_t>(flits.size()), static_cast<std::uint32_t>(route.flits.size())};
        if (flits.size() + route.flits.size() > mostFlits)
            throw std::invalid_argument("the routes add up to more than the limit of " +
                                        std::to_string(mostFlits) + " flits");
        flits.insert(flits.end(), route.flits.begin(), route.flits.end());
    }

    /// Supplies the routes from hosts to themselves, and refuses any other gap.
    void complete()
    {
        for (const int source : fabric.activeHosts()) {
            for (const Attachment& start : fabric.attachmentsOf(source)) {
                for (const int destination : fabric.activeHosts()) {
                    if (!fabric.reaches(start.at, destination))
                        continue;
                    if (!rows[source].empty() &&
                        rows[source][column(source, start.hostPort, destination)].length > 0)
                        continue;
                    if (destination != source)
                        throw std::invalid_argument("the file ends with no route " +
                                                    describe(source, start.hostPort, destination));
                    add(source, source, {start.hostPort, {start.port}});
                }
            }
        }
    }

    std::vector<double> channelLoads() const override { return loads; }

    void lookUp(int source, int destination, Route& route) const override
    {
        const Entry entry = rows[source][column(source, route.sourcePort, destination)];
        route.flits.insert(route.flits.end(), &flits[entry.first], &flits[entry.first] + entry.length);
    }

private:
    static constexpr std::size_t mostFlits = PathTable::mostSteps;

    struct Entry {
        std::uint32_t first = 0;
        std::uint32_t length = 0;
    };

    std::size_t column(int source, int port, int destination) const
    {
        return (fabric.attachment(source, port) - fabric.attachmentsOf(source).data()) * fabric.hostCount() +
               destination;
    }

    std::string describe(int source, int port, int destination) const
    {
        const bool hasChoice = fabric.attachmentsOf(source).size() > 1;
        return "from host " + std::to_string(source) +
               (hasChoice ? " (port @" + std::to_string(port) + ")" : "") + " to host " +
               std::to_string(destination);
    }

    const RoutingGraph& fabric;
    std::vector<std::vector<Entry>> rows;
    std::vector<double> loads;
    std::vector<RouteFlit> flits;
    std::vector<int> taken;
};

struct Layout {
    char separator = ',';
    std::array<std::size_t, 3> columns{}; ///< source, destination, route
};

/// Skips whatever stands above the header.
Layout readHeader(LineReader& reader)
{
    constexpr std::array<const char*, 3> names{"source", "destination", "route"};
    for (std::string line; reader.next(line);) {
        for (const char separator : {',', ';', '\t'}) {
            const std::vector<std::string> cells = splitCells(lowerCase(line), separator);
            const auto once = [&](const char* name) {
                return std::count(cells.begin(), cells.end(), name) == 1;
            };
            if (!std::all_of(names.begin(), names.end(), once))
                continue;
            Layout layout{separator};
            for (std::size_t name = 0; name < names.size(); ++name)
                layout.columns[name] = std::find(cells.begin(), cells.end(), names[name]) - cells.begin();
            return layout;
        }
    }
    throw std::invalid_argument("found no header with the columns source, destination and route, once each");
}

int parseHost(const std::string& cell, const RoutingGraph& fabric)
{
    const auto host = parseIntegerCell(cell);
    if (!host || *host < 0 || *host >= fabric.hostCount())
        throw std::invalid_argument("'" + cell + "' is not a host; they are the whole numbers 0 to " +
                                    std::to_string(fabric.hostCount() - 1));
    return static_cast<int>(*host);
}

} // namespace

std::unique_ptr<RouteTable> readRoutes(const RoutingGraph& fabric, LineReader& reader)
{
    const auto [separator, columns] = readHeader(reader);
    auto table = std::make_unique<ListedRoutes>(fabric);
    for (std::string line; reader.next(line);) {
        if (isBlankRow(line))
            continue;
        const std::vector<std::string> cells = splitCells(line, separator);
        if (cells.size() <= *std::max_element(columns.begin(), columns.end()))
            throw std::invalid_argument("the row needs a source, a destination and a route");
        const int source = parseHost(cells[columns[0]], fabric);
        const int destination = parseHost(cells[columns[1]], fabric);
        if (fabric.isActive(source) && fabric.isActive(destination))
            table->add(source, destination, parseRoute(cells[columns[2]]));
    }
    table->complete();
    return table;
}

void writeRoutes(const RouteMapper& mapper, const std::string& file)
{
    AtomicFile csv(file);
    csv.out() << "source,destination,route\n";
    Route route;
    for (const int source : mapper.activeHosts()) {
        mapper.fabric().showProgress("writing the routes of host", source, mapper.hostCount());
        const RouteTable& table = mainTable(mapper, source);
        for (const int destination : mapper.activeHosts()) {
            if (destination == source)
                continue;
            for (const Attachment& start : mapper.fabric().attachmentsOf(source)) {
                if (!mapper.fabric().reaches(start.at, destination))
                    continue;
                route.sourcePort = start.hostPort;
                route.flits.clear();
                table.lookUp(source, destination, route);
                csv.out() << source << ',' << destination << ',' << formatRoute(route) << '\n';
            }
        }
    }
    csv.commit();
}

const DestinationRoutes& commonDestinationRoutes(const RouteMapper& mapper)
{
    const auto* routes =
        dynamic_cast<const DestinationRoutes*>(&mainTable(mapper, mapper.activeHosts().front()));
    for (const int host : mapper.activeHosts())
        if (&mainTable(mapper, host) != routes)
            throw std::invalid_argument(
                "the routes do not go by destination, so they have no forwarding tables; "
                "those of AUTO, UPDN, MIN, LASH, DFSSSP, FTREE and DOR do");
    return *routes;
}

class ImportedRoutes : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const std::string file = mapper.context().fileParameter("importFile");
        if (file.empty())
            mapper.refuse("importFile",
                          "must name a CSV file of routes or a forwarding file for the routing TABLE");
        if (isForwardingFile(file))
            return readForwarding(mapper.fabric(), file);
        LineReader reader(file, mapper.context().parameterOrigin("importFile"));
        try {
            return readRoutes(mapper.fabric(), reader);
        } catch (const std::invalid_argument& fault) {
            reader.refuse(fault.what());
        }
    }
};

COWSIM_MODEL(ImportedRoutes);

} // namespace cowsim
