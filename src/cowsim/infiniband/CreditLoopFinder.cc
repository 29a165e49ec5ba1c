#include "cowsim/infiniband/InfinibandSwitch.h"

#include <map>

namespace cowsim::infiniband {

/// Finds lanes that can never send again, even while other traffic flows.
///
/// A lane's candidate is never passed over, so if it cannot get its credits, no packet that now waits for
/// that lane will leave. The search takes every waited-for lane as stuck, and then frees each one whose
/// candidate would fit beside the stuck packets at the far end. What remains contains a cycle.
class CreditLoopFinder {
public:
    explicit CreditLoopFinder(const std::vector<SwitchNode*>& itsSwitches) : switches(itsSwitches)
    {
        for (std::size_t at = 0; at < switches.size(); ++at)
            if (const auto* node = dynamic_cast<const InfinibandSwitch*>(switches[at]))
                addWaitingLanes(*node, static_cast<int>(at));
        for (std::size_t place = 0; place < waiting.size(); ++place)
            addHoldings(place);
    }

    std::optional<std::string> find(Cycles now)
    {
        freeWhatCanMove();
        const auto isStuck = [](const Lane& lane) { return lane.stuck; };
        const auto first = std::find_if(waiting.begin(), waiting.end(), isStuck);
        if (first == waiting.end())
            return std::nullopt;
        std::vector<bool> passed(waiting.size());
        std::size_t start = first - waiting.begin();
        for (; !passed[start]; start = stuckAhead(start))
            passed[start] = true;
        std::string text = "deadlock by cycle " + std::to_string(now) + "; these links wait on each other:";
        std::size_t place = start;
        do {
            text += "\n  " + describe(waiting[place]);
            place = stuckAhead(place);
        } while (place != start);
        return text;
    }

private:
    struct Holding {
        std::size_t feeder; ///< the lane whose credits these packets hold
        std::int32_t blocks;
    };

    /// A lane of an output towards a switch, for which packets wait.
    struct Lane {
        const InfinibandSwitch* node;
        int at;
        int port;
        int lane;
        std::int64_t spare; ///< credits beyond the candidate's, once all that is not stuck has left
        bool stuck = true;
        std::vector<Holding> holdings{};
        std::vector<std::size_t> ahead{}; ///< the lanes for which its packets wait at the far end
    };

    void addWaitingLanes(const InfinibandSwitch& node, int at)
    {
        for (int port = 0; port < static_cast<int>(node.ports.size()); ++port) {
            const Transmitter& out = node.ports[port].out;
            if (node.ports[port].requestingLanes == 0 || out.needsNoCredits())
                continue;
            for (int lane = 0; lane < node.lanes; ++lane) {
                if (const LaneRequests& requests = node.requestsFor(port, lane); !requests.empty()) {
                    places[{&out, lane}] = waiting.size();
                    waiting.push_back(
                        {&node, at, port, lane, out.laneBlocks() - requests.candidate().blocks});
                }
            }
        }
    }

    void addHoldings(std::size_t place)
    {
        const InfinibandSwitch& node = *waiting[place].node;
        for (const auto& queue : node.requestsFor(waiting[place].port, waiting[place].lane).all()) {
            const WirePacket& first = *queue.packets.first;
            const auto feeder = places.find({node.ports[first.inPort].upstream, first.lane});
            if (feeder == places.end())
                continue;
            std::int32_t blocks = blocksIn(queue.packets);
            if (node.isFifo)
                blocks += blocksIn(node.fifos[first.inPort * node.lanes + first.lane].behind);
            waiting[place].holdings.push_back({feeder->second, blocks});
            waiting[feeder->second].spare -= blocks;
            waiting[feeder->second].ahead.push_back(place);
        }
    }

    static std::int32_t blocksIn(const PacketQueue& queue)
    {
        std::int32_t blocks = 0;
        for (const WirePacket* packet = queue.first; packet != nullptr; packet = packet->next)
            blocks += packet->blocks;
        return blocks;
    }

    void freeWhatCanMove()
    {
        std::vector<std::size_t> freed;
        const auto freeIfItFits = [&](std::size_t place) {
            if (waiting[place].stuck && waiting[place].spare >= 0) {
                waiting[place].stuck = false;
                freed.push_back(place);
            }
        };
        for (std::size_t place = 0; place < waiting.size(); ++place)
            freeIfItFits(place);
        while (!freed.empty()) {
            const std::size_t place = freed.back();
            freed.pop_back();
            for (const Holding& holding : waiting[place].holdings) {
                waiting[holding.feeder].spare += holding.blocks;
                freeIfItFits(holding.feeder);
            }
        }
    }

    std::size_t stuckAhead(std::size_t place) const
    {
        const std::vector<std::size_t>& ahead = waiting[place].ahead;
        return *std::find_if(ahead.begin(), ahead.end(),
                             [this](std::size_t next) { return waiting[next].stuck; });
    }

    std::string describe(const Lane& lane) const
    {
        const Link cable = lane.node->context().link(lane.port);
        const auto peer = std::find(switches.begin(), switches.end(), cable.peer) - switches.begin();
        return "switch " + std::to_string(lane.at) + " port " + std::to_string(lane.port) + " -> switch " +
               std::to_string(peer) + " port " + std::to_string(cable.peerPort) + ", lane " +
               std::to_string(lane.lane);
    }

    const std::vector<SwitchNode*>& switches;
    std::vector<Lane> waiting;
    std::map<std::pair<const Transmitter*, int>, std::size_t> places;
};

std::optional<std::string> InfinibandSwitch::findDeadlock(const std::vector<SwitchNode*>& switches,
                                                          Cycles now) const
{
    return CreditLoopFinder(switches).find(now);
}

} // namespace cowsim::infiniband
