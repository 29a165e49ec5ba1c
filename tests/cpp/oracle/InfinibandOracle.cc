#include "oracle/Oracle.h"

#include <algorithm>
#include <deque>
#include <list>
#include <map>

namespace oracle {
namespace {

struct Piece {
    std::size_t message;
    int wireBytes;
    std::size_t step = 0;
    int lane = 0;
    Cycle head = 0; ///< its arrival where it is now
    Cycle tail = 0;
    Cycle tailLeaves = -1; ///< once it has started from there
};

struct Terminal {
    Scenario::End far{};
    int delay = 0;
    int gbps = 0;
    std::list<Piece> held;    ///< on the cable towards this port or behind it, oldest first
    std::deque<Piece> unsent; ///< of the message that a host has begun
    std::vector<int> credits;
    std::vector<int> lastWinner;
    int lastLane = -1;
    Cycle busyUntil = 0;
    bool starved = false;
};

struct Credit {
    Scenario::End to;
    int lane;
    int blocks;
};

class CreditNetwork {
public:
    explicit CreditNetwork(const Scenario& itsScenario, const Scenario::Infiniband& itsFabric)
        : scenario(itsScenario), fabric(itsFabric), queued(scenario.nodes()),
          missing(scenario.messages.size())
    {
        result.packets.resize(scenario.messages.size());
        for (const int count : scenario.ports) {
            terminals.emplace_back(count);
            result.ports.emplace_back(count);
        }
        for (const Scenario::Cable& cable : scenario.cables) {
            plug(cable.a, cable.b, cable);
            plug(cable.b, cable.a, cable);
        }
    }

    Result run()
    {
        for (now = 0; delivered < scenario.messages.size(); ++now) {
            takeWhatIsDue();
            for (int node = 0; node < scenario.nodes(); ++node) {
                if (node >= scenario.switches)
                    runHost(node);
                else
                    runSwitch(node);
                for (int port = 0; port < scenario.ports[node]; ++port) {
                    result.ports[node][port].flitsSent += terminals[node][port].busyUntil > now ? 1 : 0;
                    result.ports[node][port].cyclesStopped += terminals[node][port].starved ? 1 : 0;
                }
            }
            result.lastCycle = now;
            if (created == scenario.messages.size() && now > quietFrom && delivered < created) {
                result.deadlocked = true;
                break;
            }
        }
        return result;
    }

private:
    void plug(Scenario::End near, Scenario::End far, const Scenario::Cable& cable)
    {
        Terminal& terminal = at(near);
        terminal.far = far;
        terminal.delay = cable.delay;
        terminal.gbps = cable.gbps;
        terminal.credits.assign(fabric.lanes, fabric.portBuffer / fabric.block / fabric.lanes);
        terminal.lastWinner.assign(fabric.lanes, -1);
    }

    Terminal& at(Scenario::End end) { return terminals[end.node][end.port]; }
    int blocksOf(const Piece& piece) const { return (piece.wireBytes + fabric.block - 1) / fabric.block; }
    static Cycle timeOn(const Terminal& link, const Piece& piece)
    {
        return (piece.wireBytes * 8000 + link.gbps - 1) / link.gbps;
    }
    const std::vector<cowsim::RouteFlit>& routeOf(const Piece& piece) const
    {
        return scenario.messages[piece.message].route.flits;
    }

    void takeWhatIsDue()
    {
        for (; created < scenario.messages.size() && scenario.messages[created].created == now; ++created)
            queued[scenario.switches + scenario.messages[created].source].push_back(created);
        for (; !returning.empty() && returning.begin()->first == now; returning.erase(returning.begin()))
            at(returning.begin()->second.to).credits[returning.begin()->second.lane] +=
                returning.begin()->second.blocks;
        for (std::vector<Terminal>& node : terminals) {
            for (Terminal& terminal : node) {
                terminal.held.remove_if([this](const Piece& piece) {
                    const bool ends = piece.step == routeOf(piece).size() && piece.tail == now;
                    if (ends && --missing[piece.message] == 0) {
                        result.packets[piece.message].delivered = now;
                        ++delivered;
                    }
                    return ends || piece.tailLeaves == now;
                });
            }
        }
    }

    bool hasCredits(const Terminal& out, int lane, const Piece& piece) const
    {
        return out.far.node >= scenario.switches || out.credits[lane] >= blocksOf(piece);
    }

    void send(Terminal& out, Piece piece, int lane)
    {
        if (out.far.node < scenario.switches)
            out.credits[lane] -= blocksOf(piece);
        out.busyUntil = now + timeOn(out, piece);
        out.starved = false;
        piece.lane = lane;
        piece.head = now + out.delay;
        piece.tail = out.busyUntil + out.delay;
        at(out.far).held.push_back(piece);
        quietFrom = std::max(quietFrom, piece.tail + scenario.routingDelay + scenario.itbDelay);
    }

    /// The first packet of each queue that is ready for this output and lane, by input port and lane in.
    std::map<int, Piece*> requests(int node, int output, int lane)
    {
        std::map<int, Piece*> found;
        for (int input = 0; input < scenario.ports[node]; ++input) {
            unsigned lanesSeen = 0;
            for (Piece& piece : terminals[node][input].held) {
                const bool wants =
                    piece.tailLeaves < 0 && routeOf(piece)[piece.step] == cowsim::routeStep(output, lane);
                if (!fabric.fifo && !wants)
                    continue;
                const bool first = (lanesSeen >> piece.lane & 1U) == 0;
                lanesSeen |= 1U << piece.lane;
                const Cycle ready =
                    std::max(piece.head, piece.tail - timeOn(terminals[node][output], piece)) +
                    scenario.routingDelay;
                if (first && wants && ready <= now)
                    found[input * fabric.lanes + piece.lane] = &piece;
            }
        }
        return found;
    }

    void runSwitch(int node)
    {
        const auto holdsNothing = [](const Terminal& input) { return input.held.empty(); };
        if (std::all_of(terminals[node].begin(), terminals[node].end(), holdsNothing))
            return;
        for (int output = 0; output < scenario.ports[node]; ++output) {
            Terminal& out = terminals[node][output];
            for (int turn = 1; turn <= fabric.lanes && out.busyUntil <= now; ++turn) {
                const int lane = (out.lastLane + turn) % fabric.lanes;
                const std::map<int, Piece*> asking = requests(node, output, lane);
                if (asking.empty())
                    continue;
                const auto after = asking.upper_bound(out.lastWinner[lane]);
                const auto [key, piece] = after == asking.end() ? *asking.begin() : *after;
                out.starved = true;
                if (!hasCredits(out, lane, *piece))
                    continue;
                out.lastWinner[lane] = key;
                out.lastLane = lane;
                ++piece->step;
                send(out, *piece, lane);
                --piece->step;
                piece->tailLeaves = out.busyUntil;
                const Terminal& in = terminals[node][key / fabric.lanes];
                returning.insert({out.busyUntil + in.delay, {in.far, piece->lane, blocksOf(*piece)}});
                quietFrom = std::max(quietFrom, out.busyUntil + in.delay);
            }
        }
    }

    std::deque<Piece> cut(std::size_t message) const
    {
        std::deque<Piece> pieces;
        for (int left = scenario.messages[message].bytes; left > 0 || pieces.empty(); left -= fabric.mtu)
            pieces.push_back({message, std::min(left, fabric.mtu) + fabric.headerBytes});
        return pieces;
    }

    /// True if the port began a message.
    bool runHostPort(int node, int port)
    {
        Terminal& out = terminals[node][port];
        if (out.busyUntil > now)
            return false;
        const auto tryToSend = [&](const Piece& piece) {
            const int lane = cowsim::laneOf(routeOf(piece)[piece.step]);
            out.starved = !hasCredits(out, lane, piece);
            if (!out.starved)
                send(out, piece, lane);
            return !out.starved;
        };
        const auto transit = std::find_if(out.held.begin(), out.held.end(), [this](const Piece& piece) {
            return piece.step < routeOf(piece).size();
        });
        if (transit != out.held.end() && transit->head + scenario.itbDelay <= now) {
            Piece piece = *transit;
            ++piece.step;
            if (tryToSend(piece))
                out.held.erase(transit);
        } else if (!out.unsent.empty()) {
            if (tryToSend(out.unsent.front()))
                out.unsent.pop_front();
        } else if (!queued[node].empty() &&
                   scenario.messages[queued[node].front()].route.sourcePort == port) {
            const std::size_t message = queued[node].front();
            const std::deque<Piece> pieces = cut(message);
            if (!tryToSend(pieces.front()))
                return false;
            queued[node].pop_front();
            out.unsent.assign(pieces.begin() + 1, pieces.end());
            missing[message] = pieces.size();
            result.packets[message].injected = now;
            return true;
        }
        return false;
    }

    void runHost(int node)
    {
        for (int port = 0; port < scenario.ports[node]; ++port)
            if (runHostPort(node, port))
                port = -1;
    }

    const Scenario& scenario;
    const Scenario::Infiniband& fabric;
    std::vector<std::vector<Terminal>> terminals;
    std::vector<std::deque<std::size_t>> queued;
    std::vector<std::size_t> missing;
    std::multimap<Cycle, Credit> returning;
    Result result;
    Cycle now = 0;
    Cycle quietFrom = 0; ///< nothing that has been set in motion takes effect later
    std::size_t created = 0;
    std::size_t delivered = 0;
};

} // namespace

Result simulateInfiniband(const Scenario& scenario)
{
    return CreditNetwork(scenario, scenario.infiniband).run();
}

} // namespace oracle
