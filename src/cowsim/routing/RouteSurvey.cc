#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/net/TrafficSource.h"
#include "cowsim/routing/DestinationRoutes.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/TableSelector.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <utility>

namespace cowsim {

struct LengthShare {
    Flits bytes;
    double share;
};

/// Cycles for which the two directions of a switch's port are held, when each host sends one message.
struct PortLoad {
    double out = 0;
    double fromHost = 0;
    double routes = 0; ///< pairs of hosts that leave by it
};

/// Follows every route under uniform traffic, reports, and ends the run before any message.
class RouteSurvey : public Component {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Start) {
            mapper = &find<RouteMapper>("<root>", "a mapper");
            follows = context().boolParameter("followRoutes");
            if (follows)
                survey();
            context().schedule(0, Message());
        }
    }

    void receive(Cycles /*now*/, int /*port*/, const Message& /*message*/) override
    {
        context().endRun(Outcome::Done, "");
    }

    void finish() override
    {
        std::vector<std::pair<const char*, double>> scalars;
        if (follows)
            scalars = {{"meanHops", hops},
                       {"meanItbs", itbs},
                       {"minimalFraction", minimal},
                       {"throughputBound", throughputBound()}};
        for (const auto& [name, value] : scalars)
            context().recordScalar(name, value, "");
        if (const std::string file = context().fileParameter("reportFile"); !file.empty()) {
            AtomicFile report(file);
            std::ostream& json = report.out();
            json << std::setprecision(15) << "{\"lanesUsed\": " << mapper->lanesUsed() << ",\n\"chosen\": \""
                 << mapper->chosenRouting() << '"';
            for (const auto& [name, value] : scalars)
                json << ",\n\"" << name << "\": " << value;
            if (follows)
                writeDetails(json);
            json << "}\n";
            report.commit();
        }
    }

private:
    /// What a host sends to each other host, of one length and by one table.
    struct Stream {
        const RouteTable* table;
        int source;
        double body;
        double messages;
    };

    struct Totals {
        double links = 0;
        double itbs = 0;
        double detours = 0;
    };

    /// As InfiniBand has, where Myrinet has worms.
    bool hasPackets() const { return mtu > 0; }
    const RoutingGraph& fabric() const { return mapper->fabric(); }
    double cycleNs() const { return toSeconds(1) * 1e9; }

    void survey()
    {
        if (fabric().activeHosts().size() < 2)
            throw InputError(context().path(), "needs at least two hosts with a route between them");
        if (const Context* subnet = mapper->subnet()) {
            mtu = subnet->intParameter("mtu");
            headerBytes = subnet->intParameter("headerBytes");
        }
        for (int at = 0; at < fabric().switchCount(); ++at) {
            routingDelays.push_back(
                hasPackets() ? 0
                             : toCycles(mapper->switchNode(at).context().doubleParameter("routingDelay")));
            loads.emplace_back(fabric().portsOf(at).size());
        }
        others = static_cast<double>(fabric().activeHosts().size() - 1);
        std::vector<Stream> streams;
        for (const int source : fabric().activeHosts()) {
            for (const auto [bytes, share] : lengthsOf(source)) {
                meanBytes += bytes * share / (others + 1);
                meanBody += bodyOf(source, bytes) * share / (others + 1);
                for (const TableShare& use : mapper->selectorOf(source).tablesUnderLoad(bytes))
                    if (share * use.share > 0)
                        streams.push_back(
                            {use.table, source, bodyOf(source, bytes), share * use.share / others});
            }
        }
        if (const DestinationRoutes* routes = routesOfAllAlike(streams))
            addAllAlike(*routes);
        else
            for (const Stream& stream : streams)
                addRoutes(stream);
        for (double* total : {&hops, &itbs, &minimal})
            *total /= weight;
    }

    std::array<LengthShare, 2> lengthsOf(int host) const
    {
        const Component* model = mapper->hostNode(host).context().componentsAt("^.source").at(0);
        const Context& source = model->context();
        if (source.randomParameter("bytes") || source.randomParameter("longBytes")) {
            const auto mean =
                static_cast<Flits>(std::lround(dynamic_cast<const TrafficSource&>(*model).meanBytes()));
            return {{{mean, 1}, {mean, 0}}};
        }
        const double longShare = source.doubleParameter("longShare");
        return {{{static_cast<Flits>(source.intParameter("bytes")), 1 - longShare},
                 {static_cast<Flits>(source.intParameter("longBytes")), longShare}}};
    }

    std::int64_t trailerBytes(int host) const
    {
        return hasPackets() ? 0 : mapper->hostNode(host).context().intParameter("trailerBytes");
    }

    /// A message's bytes on the wire, apart from its route.
    double bodyOf(int host, Flits bytes) const
    {
        const std::int64_t packets = hasPackets() ? std::max<std::int64_t>((bytes + mtu - 1) / mtu, 1) : 0;
        return static_cast<double>(bytes + trailerBytes(host) + packets * headerBytes);
    }

    double cyclesOnLink(int at, int port, double bytes) const
    {
        return bytes * 8 / fabric().portsOf(at)[port].gbps / cycleNs();
    }

    /// Not null if the loads follow from counting routes by switch, as large networks need.
    const DestinationRoutes* routesOfAllAlike(const std::vector<Stream>& streams) const
    {
        const std::size_t each = streams.size() / fabric().activeHosts().size();
        for (std::size_t next = 0; next < streams.size(); ++next) {
            const Stream& stream = streams[next];
            const Stream& model = streams[next % each];
            if (stream.table != streams.front().table || stream.body != model.body ||
                stream.messages != model.messages || fabric().attachmentsOf(stream.source).size() > 1)
                return nullptr;
        }
        return hasPackets() ? dynamic_cast<const DestinationRoutes*>(streams.front().table) : nullptr;
    }

    void addAllAlike(const DestinationRoutes& routes)
    {
        const std::vector<double> pairs = routes.channelLoads();
        for (int id = 0; id < fabric().channelCount(); ++id) {
            const Channel& link = fabric().channel(id);
            loads[link.from][link.port] = {cyclesOnLink(link.from, link.port, meanBody) * pairs[id] / others,
                                           0, pairs[id]};
            hops += pairs[id];
        }
        minimal = weight = others * (others + 1);
        for (const int to : fabric().edgeSwitches()) {
            const std::vector<std::uint16_t> distances = fabric().distancesTo(to);
            for (const Attachment& end : fabric().attachmentsAt(to)) {
                const double held = cyclesOnLink(to, end.port, meanBody);
                loads[to][end.port] = {held, held, others};
                if (end.rank >= routes.waysTo(to))
                    continue;
                for (const int from : fabric().edgeSwitches()) {
                    int links = 0;
                    routes.walk(from, end, [&](int /*id*/) { ++links; });
                    if (links > distances[from])
                        minimal -= static_cast<double>(fabric().attachmentsAt(from).size()) *
                                   routes.portsOnWay(to, end.rank);
                }
            }
        }
    }

    void addRoutes(const Stream& stream)
    {
        const std::vector<Attachment>& starts = fabric().attachmentsOf(stream.source);
        Route route;
        Totals own;
        for (const int destination : fabric().activeHosts()) {
            if (destination == stream.source)
                continue;
            const auto reaches = [&](const Attachment& start) {
                return starts.size() == 1 || fabric().reaches(start.at, destination);
            };
            const double share =
                1 / static_cast<double>(std::count_if(starts.begin(), starts.end(), reaches));
            for (const Attachment& start : starts) {
                if (!reaches(start))
                    continue;
                route.sourcePort = start.hostPort;
                route.flits.clear();
                stream.table->lookUp(stream.source, destination, route);
                const std::int64_t markers = std::count(route.flits.begin(), route.flits.end(), itbMarker);
                const std::int64_t links = static_cast<std::int64_t>(route.flits.size()) - 2 * markers - 1;
                own.links += share * static_cast<double>(links);
                own.itbs += share * static_cast<double>(markers);
                own.detours += links == fabric().distanceToHost(start.at, destination) ? 0 : share;
                addLoad(start, route, stream.body, stream.messages * share);
            }
        }
        hops += stream.messages * own.links;
        itbs += stream.messages * own.itbs;
        minimal += stream.messages * (others - own.detours);
        weight += stream.messages * others;
    }

    /// A worm holds a switch's input and output for the routing delay and the flits that it has left. A
    /// packet holds each link for its time at that link's rate.
    void addLoad(const Attachment& start, const Route& route, double body, double messages)
    {
        int at = start.at;
        int fromHost = start.port;
        double length = body + static_cast<double>(route.flits.size());
        const auto held = [&](int port) {
            return messages * (hasPackets() ? cyclesOnLink(at, port, body)
                                            : static_cast<double>(routingDelays[at]) + length);
        };
        for (const RouteFlit step : route.flits) {
            --length;
            if (step == itbMarker)
                continue;
            const int port = portOf(step);
            loads[at][port].out += held(port);
            loads[at][port].routes += messages * others;
            if (fromHost >= 0)
                loads[at][fromHost].fromHost += held(fromHost);
            const FarEnd& end = fabric().portsOf(at)[port];
            fromHost = end.kind == FarEnd::Host ? port : -1;
            if (end.kind == FarEnd::Switch)
                at = end.node;
        }
    }

    double heaviestLoad() const
    {
        double heaviest = 0;
        for (const std::vector<PortLoad>& ports : loads)
            for (const PortLoad& load : ports)
                heaviest = std::max({heaviest, load.out, load.fromHost});
        return heaviest;
    }

    double throughputBound() const { return meanBytes / (heaviestLoad() * cycleNs()); }

    void writeDetails(std::ostream& json) const
    {
        json << ",\n\"root\": " << mapper->rootInUse().value_or(-1) << ",\n\"cycleNs\": " << cycleNs()
             << ",\n\"meanBytes\": " << meanBytes << ",\n\"meanBody\": " << meanBody
             << ",\n\"trailerBytes\": " << trailerBytes(fabric().activeHosts().front()) << ",\n\"cycle\": [";
        const char* separator = "";
        for (const int channel : mapper->dependencyCycle())
            json << std::exchange(separator, ", ") << '"' << fabric().describeChannel(channel) << '"';
        json << "],\n\"ports\": [";
        separator = "\n";
        const double heaviest = heaviestLoad();
        for (int at = 0; at < fabric().switchCount(); ++at) {
            for (std::size_t port = 0; port < loads[at].size(); ++port) {
                const FarEnd& end = fabric().portsOf(at)[port];
                if (end.kind != FarEnd::Nothing)
                    json << std::exchange(separator, ",\n") << '[' << at << ", " << port << ", "
                         << (end.kind == FarEnd::Host ? "true" : "false") << ", " << end.node << ", "
                         << routingDelays[at] << ", " << loads[at][port].out / heaviest << ", "
                         << loads[at][port].fromHost / heaviest << ", " << end.port << ", " << end.gbps
                         << ", " << loads[at][port].routes << ']';
            }
        }
        json << ']';
    }

    const RouteMapper* mapper = nullptr;
    std::vector<Cycles> routingDelays;
    std::vector<std::vector<PortLoad>> loads;
    bool follows = false;
    std::int64_t mtu = 0;
    std::int64_t headerBytes = 0;
    double others = 0;
    double meanBytes = 0;
    double meanBody = 0;
    double weight = 0;
    double hops = 0;
    double itbs = 0;
    double minimal = 0;
};

COWSIM_MODEL(RouteSurvey);

} // namespace cowsim
