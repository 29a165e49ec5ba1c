#include "oracle/Oracle.h"

#include <algorithm>
#include <deque>
#include <optional>

namespace oracle {
namespace {

constexpr int body = -1;
constexpr int nobody = -1;

struct Flit {
    int packet;
    int content; ///< a route flit, or `body`
    bool tail;
};

struct Stored {
    Cycle ready = -1; ///< -1 until known
    int length = 0;
    bool inPool = false;
    std::deque<Flit> flits;
};

struct Port {
    Port* peer = nullptr;
    int delay = 0;
    std::deque<std::pair<Cycle, Flit>> flitsOnCable;
    std::deque<std::pair<Cycle, bool>> stopsOnCable;
    bool stopped = false;
    PortCounts counts;

    // Of a switch.
    std::deque<Flit> slack;
    bool saidStop = false;
    int wants = nobody;
    int owner = nobody;
    int lastWinner = -1;
    Cycle ready = 0;

    // Of a NIC.
    enum class Receiving : std::uint8_t { Nothing, Own, Transit } receiving = Receiving::Nothing;
    std::deque<Stored> stored;
    bool sendingStored = false;
    std::deque<Flit> local;
};

struct Node {
    std::vector<Port> ports;
    std::deque<int> sourceQueue;
    std::int64_t poolUsed = 0;
};

class Simulator {
public:
    explicit Simulator(const Scenario& given) : scenario(given), nodes(given.nodes())
    {
        for (int node = 0; node < scenario.nodes(); ++node)
            nodes[node].ports.resize(scenario.ports[node]);
        for (const Scenario::Cable& cable : scenario.cables) {
            Port& a = nodes[cable.a.node].ports[cable.a.port];
            Port& b = nodes[cable.b.node].ports[cable.b.port];
            a.peer = &b;
            b.peer = &a;
            a.delay = b.delay = cable.delay;
            longestWait = std::max(longestWait, cable.delay);
        }
        longestWait =
            2 * longestWait + scenario.routingDelay + scenario.itbDelay + scenario.overflowDelay + 2;
        const std::size_t count = scenario.messages.size();
        result.packets.resize(count);
        result.tailLeftSource.assign(count, -1);
        lengthLeft.resize(count);
    }

    Result run()
    {
        for (; delivered < scenario.messages.size() && !result.deadlocked; ++now) {
            arrive();
            for (int node = 0; node < scenario.nodes(); ++node) {
                if (node < scenario.switches)
                    stepSwitch(nodes[node].ports);
                else
                    stepNic(nodes[node]);
            }
            result.lastCycle = now;
            result.deadlocked = created == scenario.messages.size() && now > lastMove + longestWait;
        }
        for (const Node& node : nodes) {
            std::vector<PortCounts>& counts = result.ports.emplace_back();
            for (const Port& port : node.ports)
                counts.push_back(port.counts);
        }
        return result;
    }

private:
    void arrive()
    {
        for (int node = 0; node < scenario.nodes(); ++node)
            for (Port& port : nodes[node].ports) {
                if (!port.stopsOnCable.empty() && port.stopsOnCable.front().first == now) {
                    port.stopped = port.stopsOnCable.front().second;
                    port.stopsOnCable.pop_front();
                }
                port.counts.cyclesStopped += port.stopped ? 1 : 0;
                if (port.flitsOnCable.empty() || port.flitsOnCable.front().first != now)
                    continue;
                if (node < scenario.switches)
                    port.slack.push_back(port.flitsOnCable.front().second);
                else
                    receiveAtNic(nodes[node], port, port.flitsOnCable.front().second);
                port.flitsOnCable.pop_front();
            }
        for (; created < scenario.messages.size() && scenario.messages[created].created == now; ++created) {
            nodes[scenario.switches + scenario.messages[created].source].sourceQueue.push_back(
                static_cast<int>(created));
            lastMove = now;
        }
    }

    void strip(const Flit& flit)
    {
        ++result.flitsStripped;
        --lengthLeft[flit.packet];
        lastMove = now;
    }

    void receiveAtNic(Node& nic, Port& port, const Flit& flit)
    {
        if (port.receiving == Port::Receiving::Nothing && flit.content == cowsim::itbMarker) {
            strip(flit);
            Stored& packet = port.stored.emplace_back();
            packet.length = lengthLeft[flit.packet];
            packet.inPool = nic.poolUsed + packet.length <= scenario.pool;
            if (packet.inPool) {
                nic.poolUsed += packet.length;
                packet.ready = now + scenario.itbDelay;
            } else
                ++result.overflows;
            port.receiving = Port::Receiving::Transit;
        } else if (port.receiving == Port::Receiving::Transit) {
            port.stored.back().flits.push_back(flit);
            if (flit.tail && !port.stored.back().inPool)
                port.stored.back().ready = now + scenario.overflowDelay;
        } else {
            port.receiving = Port::Receiving::Own;
            ++result.flitsDelivered;
            if (flit.tail) {
                result.packets[flit.packet].delivered = now;
                ++delivered;
            }
        }
        if (flit.tail)
            port.receiving = Port::Receiving::Nothing;
    }

    /// Sends the first of these flits, if there is one and the port may. True after a tail.
    bool send(Port& port, std::deque<Flit>& flits)
    {
        if (port.stopped || flits.empty())
            return false;
        const Flit flit = flits.front();
        flits.pop_front();
        port.peer->flitsOnCable.emplace_back(now + port.delay, flit);
        ++port.counts.flitsSent;
        lastMove = now;
        return flit.tail;
    }

    void stepSwitch(std::vector<Port>& ports)
    {
        const int count = static_cast<int>(ports.size());
        bool anyWants = false;
        for (Port& input : ports) {
            if (input.wants == nobody && !input.slack.empty()) {
                input.wants = input.slack.front().content;
                strip(input.slack.front());
                input.slack.pop_front();
            }
            anyWants = anyWants || input.wants != nobody;
        }
        for (int index = 0; anyWants && index < count; ++index) {
            Port& output = ports[index];
            for (int step = 1; step <= count && output.owner == nobody; ++step) {
                const int candidate = (output.lastWinner + step) % count;
                if (ports[candidate].wants == index) {
                    output.owner = output.lastWinner = candidate;
                    output.ready = now + scenario.routingDelay;
                }
            }
        }
        for (Port& output : ports)
            if (output.owner != nobody && now >= output.ready && send(output, ports[output.owner].slack)) {
                ports[output.owner].wants = nobody;
                output.owner = nobody;
            }
        for (Port& input : ports) {
            const int fill = static_cast<int>(input.slack.size());
            input.counts.peakFill = std::max(input.counts.peakFill, fill);
            if (fill > scenario.stopMark || (input.saidStop && fill < scenario.goMark)) {
                input.saidStop = fill > scenario.stopMark;
                input.peer->stopsOnCable.emplace_back(now + input.delay, input.saidStop);
            }
        }
    }

    void stepNic(Node& nic)
    {
        for (int index = 0; index < static_cast<int>(nic.ports.size()); ++index) {
            Port& port = nic.ports[index];
            if (!port.sendingStored && port.local.empty()) {
                if (!port.stored.empty() && port.stored.front().ready != -1 &&
                    port.stored.front().ready <= now)
                    port.sendingStored = true;
                else if (!nic.sourceQueue.empty() &&
                         scenario.messages[nic.sourceQueue.front()].route.sourcePort == index) {
                    inject(port, nic.sourceQueue.front());
                    nic.sourceQueue.pop_front();
                }
            }
            if (port.sendingStored && send(port, port.stored.front().flits)) {
                nic.poolUsed -= port.stored.front().inPool ? port.stored.front().length : 0;
                port.stored.pop_front();
                port.sendingStored = false;
            } else if (!port.local.empty()) {
                const int packet = port.local.front().packet;
                if (send(port, port.local))
                    result.tailLeftSource[packet] = now;
            }
        }
    }

    void inject(Port& port, int packet)
    {
        const Scenario::Message& message = scenario.messages[packet];
        for (const cowsim::RouteFlit flit : message.route.flits)
            port.local.push_back({packet, flit, false});
        port.local.insert(port.local.end(), scenario.trailer + message.bytes, {packet, body, false});
        port.local.back().tail = true;
        lengthLeft[packet] = static_cast<int>(port.local.size());
        result.flitsInjected += lengthLeft[packet];
        result.packets[packet].injected = now;
    }

    const Scenario& scenario;
    std::vector<Node> nodes;
    std::vector<int> lengthLeft;
    Result result;
    Cycle now = 0;
    Cycle lastMove = 0;
    int longestWait = 0;
    std::size_t created = 0;
    std::size_t delivered = 0;
};

} // namespace

Result simulate(const Scenario& scenario)
{
    return Simulator(scenario).run();
}

} // namespace oracle
