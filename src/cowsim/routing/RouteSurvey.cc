#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/Registry.h"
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
};

/// Follows every route under uniform traffic, reports, and ends the run before any message.
class RouteSurvey : public Component {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Start) {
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
        const std::array<std::pair<const char*, double>, 4> scalars{{{"meanHops", hops},
                                                                     {"meanItbs", itbs},
                                                                     {"minimalFraction", minimal},
                                                                     {"throughputBound", throughputBound()}}};
        for (const auto& [name, value] : scalars)
            context().recordScalar(name, value, "");
        if (const std::string file = context().fileParameter("reportFile"); !file.empty()) {
            AtomicFile report(file);
            report.out() << std::setprecision(15) << '{';
            for (const auto& [name, value] : scalars)
                report.out() << '"' << name << "\": " << value << ",\n";
            writeDetails(report.out());
            report.commit();
        }
    }

private:
    const RoutingGraph& fabric() const { return mapper->fabric(); }
    double cycleNs() const { return toSeconds(1) * 1e9; }

    void survey()
    {
        mapper = &find<RouteMapper>("<root>", "a mapper");
        if (fabric().activeHosts().size() < 2)
            throw InputError(context().path(), "needs at least two hosts with a route between them");
        for (int at = 0; at < fabric().switchCount(); ++at) {
            routingDelays.push_back(
                toCycles(mapper->switchNode(at).context().doubleParameter("routingDelay")));
            loads.emplace_back(fabric().portsOf(at).size());
        }
        const auto others = static_cast<double>(fabric().activeHosts().size() - 1);
        for (const int source : fabric().activeHosts()) {
            for (const auto [bytes, share] : lengthsOf(source)) {
                meanBytes += bytes * share / (others + 1);
                for (const TableShare& use : mapper->selectorOf(source).tablesUnderLoad(bytes))
                    if (share * use.share > 0)
                        addRoutes(*use.table, source, bytes, share * use.share / others);
            }
        }
        for (double* total : {&hops, &itbs, &minimal})
            *total /= weight;
    }

    std::array<LengthShare, 2> lengthsOf(int host) const
    {
        const Context& source = mapper->hostNode(host).context().componentsAt("^.source").at(0)->context();
        const double longShare = source.doubleParameter("longShare");
        return {{{static_cast<Flits>(source.intParameter("bytes")), 1 - longShare},
                 {static_cast<Flits>(source.intParameter("longBytes")), longShare}}};
    }

    std::int64_t trailerBytes(int host) const
    {
        return mapper->hostNode(host).context().intParameter("trailerBytes");
    }

    void addRoutes(const RouteTable& table, int source, Flits bytes, double messages)
    {
        const auto body = static_cast<double>(bytes + trailerBytes(source));
        messages /= static_cast<double>(fabric().attachmentsOf(source).size());
        Route route;
        for (const Attachment& start : fabric().attachmentsOf(source)) {
            route.sourcePort = start.hostPort;
            std::int64_t allLinks = 0;
            std::int64_t allItbs = 0;
            std::int64_t allMinimal = 0;
            for (const int destination : fabric().activeHosts()) {
                if (destination == source)
                    continue;
                route.flits.clear();
                table.lookUp(source, destination, route);
                const std::int64_t markers = std::count(route.flits.begin(), route.flits.end(), itbMarker);
                const std::int64_t links = static_cast<std::int64_t>(route.flits.size()) - 2 * markers - 1;
                allLinks += links;
                allItbs += markers;
                allMinimal += links == fabric().distanceToHost(start.at, destination) ? 1 : 0;
                addLoad(start, route, body, messages);
            }
            hops += messages * static_cast<double>(allLinks);
            itbs += messages * static_cast<double>(allItbs);
            minimal += messages * static_cast<double>(allMinimal);
            weight += messages * static_cast<double>(fabric().activeHosts().size() - 1);
        }
    }

    /// A packet holds a switch's input and output for the routing delay and the flits that it has left.
    void addLoad(const Attachment& start, const Route& route, double body, double messages)
    {
        int at = start.at;
        PortLoad* entry = &loads[at][start.port];
        double length = body + static_cast<double>(route.flits.size());
        for (const RouteFlit port : route.flits) {
            --length;
            if (port == itbMarker)
                continue;
            const double held = messages * (static_cast<double>(routingDelays[at]) + length);
            loads[at][port].out += held;
            if (entry != nullptr)
                entry->fromHost += held;
            const FarEnd& end = fabric().portsOf(at)[port];
            entry = end.kind == FarEnd::Host ? &loads[at][port] : nullptr;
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
        json << "\"root\": " << mapper->rootInUse().value_or(-1) << ",\n\"cycleNs\": " << cycleNs()
             << ",\n\"meanBytes\": " << meanBytes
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
                         << loads[at][port].fromHost / heaviest << ']';
            }
        }
        json << "]}\n";
    }

    const RouteMapper* mapper = nullptr;
    std::vector<Cycles> routingDelays;
    std::vector<std::vector<PortLoad>> loads;
    double meanBytes = 0;
    double weight = 0;
    double hops = 0;
    double itbs = 0;
    double minimal = 0;
};

COWSIM_MODEL(RouteSurvey);

} // namespace cowsim
