#include "cowsim/infiniband/Subnet.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/kernel/Words.h"
#include "cowsim/net/Timetabled.h"
#include "cowsim/routing/RouteMapper.h"

#include <cstdlib>
#include <map>
#include <stdexcept>

namespace cowsim::infiniband {

/// Cuts cables during the run, and gives the hosts new routes a while later. All those routes are computed
/// and proved before the run starts.
class Failures : public Component, public Timetabled {
public:
    bool hasTimedEvents() const override { return !events.empty(); }

    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            rerouteDelay = cyclesParameter("rerouteDelay");
            readEvents();
        } else if (stage == Stage::Verify && !events.empty())
            plan();
        else if (stage == Stage::Start)
            for (const Event& event : events)
                for (const Cycles time : {event.time, event.time + rerouteDelay})
                    context().schedule(time, {});
    }

    /// Both changes come at the end of their cycle, so they depend on no order within it.
    void receive(Cycles /*now*/, int /*port*/, const Message& /*message*/) override
    {
        context().requestObservation();
    }

    void observe(Cycles now) override
    {
        for (; failed < events.size() && events[failed].time <= now; ++failed)
            for (const auto& [node, port] : events[failed].ends)
                node->fail(now, port);
        for (; rerouted < events.size() && events[rerouted].time + rerouteDelay <= now; ++rerouted) {
            const RoutingGraph& graph = mapper->adoptRerouting(events[rerouted].plan);
            subnet->reaches = [&graph](int host, int port, int destination) {
                const Attachment* start = graph.attachment(host, port);
                return start != nullptr && graph.reaches(start->at, destination);
            };
        }
    }

    void finish() override
    {
        for (std::size_t place = 0; place < events.size(); ++place) {
            const Event& event = events[place];
            if (place >= failed) {
                context().warn("the run ended before the failure of " + event.what +
                               "; give more --messages");
                continue;
            }
            context().recordScalar("failed:" + event.what, toSeconds(static_cast<double>(event.time)) * 1e9,
                                   "ns");
            if (place < rerouted)
                context().recordScalar("rerouted:" + event.what,
                                       toSeconds(static_cast<double>(event.time + rerouteDelay)) * 1e9, "ns");
        }
    }

private:
    struct Event {
        Cycles time;
        std::string what;
        std::vector<std::pair<Node*, int>> ends{};
        std::size_t plan = 0;
    };

    void readEvents()
    {
        const std::string list = context().stringParameter("events");
        for (const std::string_view word : splitWords(list, " \t,")) {
            const std::size_t mark = word.find('@');
            const std::optional<Cycles> time =
                mark == std::string_view::npos ? std::nullopt : parseTime(word.substr(mark + 1));
            if (!time || mark == 0)
                refuse("events", "has '" + std::string(word) +
                                     "', but a failure is a link or a switch and a time, as in 0-1@50us, "
                                     "3:4@1ms or 5@200us");
            events.push_back({*time, std::string(word.substr(0, mark))});
        }
        std::stable_sort(events.begin(), events.end(),
                         [](const Event& left, const Event& right) { return left.time < right.time; });
    }

    std::optional<Cycles> parseTime(std::string_view word) const
    {
        constexpr double latestSeconds = 1e6;
        const std::map<std::string, double> units{
            {"ps", 1e-12}, {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
        const std::string text(word);
        char* rest = nullptr;
        const double number = std::strtod(text.c_str(), &rest);
        const auto unit = units.find(rest);
        if (rest == text.c_str() || unit == units.end() ||
            !(number >= 0 && number * unit->second <= latestSeconds))
            return std::nullopt;
        return toCycles(number * unit->second);
    }

    void plan()
    {
        mapper = &find<RouteMapper>("<root>", "a mapper");
        subnet = &find<Subnet>("<root>", "a subnet");
        const std::vector<SwitchNode*> switches = findAll<SwitchNode>();
        PortMap cables = mapper->cabling();
        for (std::size_t first = 0, next = 0; first < events.size(); first = next) {
            for (; next < events.size() && events[next].time == events[first].time; ++next)
                cut(events[next], cables, switches);
            try {
                const std::size_t number = mapper->planRerouting(cables);
                for (std::size_t place = first; place < next; ++place)
                    events[place].plan = number;
            } catch (const std::invalid_argument& fault) {
                refuse("events",
                       "leaves no routes after the failure of " + events[first].what + ": " + fault.what());
            }
        }
    }

    void cut(Event& event, PortMap& cables, const std::vector<SwitchNode*>& switches) const
    {
        const PortMap before = cables;
        try {
            if (event.what.find_first_of("-:") == std::string::npos)
                cables.failSwitches(event.what);
            else
                cables.failLinks(event.what);
        } catch (const std::invalid_argument& fault) {
            refuse("events", fault.what());
        }
        for (std::size_t at = 0; at < switches.size(); ++at) {
            for (int port = 0; port < static_cast<int>(cables.switches[at].size()); ++port) {
                if (cables.switches[at][port].kind == before.switches[at][port].kind)
                    continue;
                const Link link = switches[at]->context().link(port);
                event.ends.emplace_back(dynamic_cast<Node*>(switches[at]), port);
                event.ends.emplace_back(dynamic_cast<Node*>(link.peer), link.peerPort);
            }
        }
        if (event.ends.empty())
            refuse("events", "names switch " + event.what + ", which has no working cable by then");
    }

    std::vector<Event> events; ///< by time
    Cycles rerouteDelay = 0;
    std::size_t failed = 0;
    std::size_t rerouted = 0;
    RouteMapper* mapper = nullptr;
    Subnet* subnet = nullptr;
};

COWSIM_MODEL(Failures);

} // namespace cowsim::infiniband
