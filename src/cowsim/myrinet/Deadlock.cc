#include "cowsim/myrinet/Deadlock.h"

#include <algorithm>
#include <map>
#include <utility>

namespace cowsim {
namespace {

using InputAddress = Crossbar::InputAddress;

std::string describeCycle(const std::vector<Crossbar*>& switches, InputAddress start, Cycles now)
{
    const auto name = [&](const Component* node, int port) {
        const auto number = std::find(switches.begin(), switches.end(), node) - switches.begin();
        return "switch " + std::to_string(number) + " port " + std::to_string(port);
    };
    std::string links;
    InputAddress input = start;
    do {
        const Link cable = input.crossbar->context().link(input.port);
        links += "\n  " + name(cable.peer, cable.peerPort) + " -> " + name(input.crossbar, input.port);
        // An input that only holds the output wanted by the last one is on the way, not on the ring.
        const InputAddress last = input;
        input = input.crossbar->blockedBy(input.port, now).value_or(start);
        if (input.crossbar == last.crossbar)
            input = input.crossbar->blockedBy(input.port, now).value_or(start);
    } while (input.crossbar != start.crossbar || input.port != start.port);
    return links;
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
            InputAddress input{crossbar, port};
            while (const auto next = input.crossbar->blockedBy(input.port, now)) {
                const auto [seen, isNew] =
                    walkThatPassed.emplace(std::pair(input.crossbar, input.port), walk);
                if (!isNew && seen->second != walk)
                    break;
                const bool crossesCable = next->crossbar != input.crossbar;
                if (!isNew && crossesCable)
                    return "deadlock by cycle " + std::to_string(now) +
                           "; these links wait on each other:" + describeCycle(switches, *next, now);
                input = *next;
            }
        }
    }
    return std::nullopt;
}

} // namespace cowsim
