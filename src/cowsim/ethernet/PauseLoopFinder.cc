#include "cowsim/ethernet/EthernetFabricSwitch.h"

#include <map>
#include <set>
#include <utility>

namespace cowsim::ethernet {

/// Finds outputs that stay paused for ever: the buffer at the far end of each is held above its resume
/// mark by frames that wait for such outputs.
class PauseLoopFinder {
public:
    PauseLoopFinder(const std::vector<SwitchNode*>& nodes, Cycles now)
    {
        for (const SwitchNode* node : nodes) {
            numbers.emplace(node, static_cast<int>(switches.size()));
            switches.push_back(dynamic_cast<const EthernetFabricSwitch*>(node));
        }
        for (int at = 0; at < static_cast<int>(switches.size()); ++at)
            for (int port = 0; switches[at] != nullptr && port < switches[at]->context().portCount(); ++port)
                if (isHeld({at, port}, now))
                    stuck.insert({at, port});
        while (dropMovers()) {
        }
    }

    std::optional<std::string> describe(Cycles now) const
    {
        if (stuck.empty())
            return std::nullopt;
        End output = *stuck.begin();
        for (std::set<End> seen; seen.insert(output).second;)
            output = nextOutput.at(farEnd(output));
        std::string text = "deadlock by cycle " + std::to_string(now) + "; these links wait on each other:";
        const End first = output;
        do {
            text += "\n  " + name(output) + " -> " + name(farEnd(output));
            output = nextOutput.at(farEnd(output));
        } while (output != first);
        return text;
    }

private:
    using End = std::pair<int, int>; ///< a switch and its port

    static std::string name(End end)
    {
        return "switch " + std::to_string(end.first) + " port " + std::to_string(end.second);
    }

    const EthernetFabricSwitch::Port& portAt(End end) const { return switches[end.first]->ports[end.second]; }

    End farEnd(End end) const
    {
        const Link link = switches[end.first]->context().link(end.second);
        return {numbers.at(link.peer), link.peerPort};
    }

    /// Paused, with no resume on its way.
    bool isHeld(End output, Cycles now) const
    {
        if (!portAt(output).out.isPaused())
            return false;
        const auto& input = portAt(farEnd(output));
        return input.pausing && input.heardAt <= now;
    }

    /// Takes out the outputs that will resume even if all the others stay paused. False if there are none.
    bool dropMovers()
    {
        std::map<End, std::int64_t> trapped;
        for (const End& output : stuck) {
            for (const WireFrame* frame = portAt(output).waiting.first; frame != nullptr;
                 frame = frame->next) {
                trapped[{output.first, frame->input}] += frame->bytes();
                nextOutput[{output.first, frame->input}] = output;
            }
        }
        const std::size_t before = stuck.size();
        for (auto output = stuck.begin(); output != stuck.end();) {
            const End input = farEnd(*output);
            output = trapped[input] > portAt(input).resumeAt ? std::next(output) : stuck.erase(output);
        }
        return stuck.size() < before;
    }

    std::vector<const EthernetFabricSwitch*> switches;
    std::map<const Component*, int> numbers;
    std::set<End> stuck;
    std::map<End, End> nextOutput; ///< for an input, a stuck output that it has frames for
};

std::optional<std::string> EthernetFabricSwitch::findDeadlock(const std::vector<SwitchNode*>& switches,
                                                              Cycles now) const
{
    return lan->pauses() ? PauseLoopFinder(switches, now).describe(now) : std::nullopt;
}

} // namespace cowsim::ethernet
