#include "cowsim/myrinet/Deadlock.h"

#include <algorithm>
#include <map>
#include <utility>

namespace cowsim {
namespace {

using Blocker = Crossbar::Blocker;

std::string describeCycle(const std::vector<Crossbar*>& switches, const Blocker& start, Cycles now)
{
    const auto name = [&](const Component* node, int port) {
        const auto number = std::find(switches.begin(), switches.end(), node) - switches.begin();
        return "switch " + std::to_string(number) + " port " + std::to_string(port);
    };
    std::string text = "deadlock by cycle " + std::to_string(now) + "; these links wait on each other:";
    Blocker input = start;
    do {
        input = input.crossbar->blockedBy(input.port, now).value_or(start);
        if (input.acrossCable) {
            const Link cable = input.crossbar->context().link(input.port);
            text += "\n  " + name(cable.peer, cable.peerPort) + " -> " + name(input.crossbar, input.port);
        }
    } while (input.crossbar != start.crossbar || input.port != start.port);
    return text;
}

} // namespace

std::optional<std::string> findDeadlock(const std::vector<Crossbar*>& switches, Cycles now)
{
    // Each input waits for at most one other, so a walk either ends or closes a cycle.
    std::map<std::pair<const Crossbar*, int>, int> walkThatPassed;
    int walk = 0;
    for (const Crossbar* crossbar : switches) {
        const int ports = crossbar->context().portCount();
        for (int port = 0; port < ports; ++port) {
            ++walk;
            for (auto input = crossbar->blockedBy(port, now); input;
                 input = input->crossbar->blockedBy(input->port, now)) {
                const auto [seen, isNew] =
                    walkThatPassed.emplace(std::pair(input->crossbar, input->port), walk);
                if (isNew)
                    continue;
                if (seen->second == walk)
                    return describeCycle(switches, *input, now);
                break;
            }
        }
    }
    return std::nullopt;
}

std::optional<std::string> Crossbar::findDeadlock(const std::vector<SwitchNode*>& switches, Cycles now) const
{
    std::vector<Crossbar*> crossbars;
    for (SwitchNode* node : switches)
        if (auto* crossbar = dynamic_cast<Crossbar*>(node))
            crossbars.push_back(crossbar);
    return cowsim::findDeadlock(crossbars, now);
}

} // namespace cowsim
