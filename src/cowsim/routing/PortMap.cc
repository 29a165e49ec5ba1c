#include "cowsim/routing/PortMap.h"

#include "cowsim/kernel/Words.h"
#include "cowsim/net/Route.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>

namespace cowsim {
namespace {

constexpr std::string_view listSeparators = " \t,;";
constexpr std::size_t mostListed = 8;

struct Part {
    std::set<int> switches;
    std::set<int> hosts;
};

bool isUncabled(const std::vector<FarEnd>& ports)
{
    return std::none_of(ports.begin(), ports.end(), [](FarEnd end) { return end.kind == FarEnd::Switch; });
}

/// The parts that have hosts, those with the most first. Hosts do not forward, so they join nothing.
std::vector<Part> findParts(const PortMap& portMap)
{
    std::vector<Part> parts;
    std::vector<bool> seen(portMap.switches.size());
    for (std::size_t first = 0; first < seen.size(); ++first) {
        Part part;
        for (std::vector<int> open{static_cast<int>(first)}; !open.empty();) {
            const int at = open.back();
            open.pop_back();
            if (seen[at])
                continue;
            seen[at] = true;
            part.switches.insert(at);
            for (const FarEnd& end : portMap.switches[at]) {
                if (end.kind == FarEnd::Switch)
                    open.push_back(end.node);
                else if (end.kind == FarEnd::Host)
                    part.hosts.insert(end.node);
            }
        }
        if (!part.hosts.empty())
            parts.push_back(std::move(part));
    }
    std::stable_sort(parts.begin(), parts.end(),
                     [](const Part& a, const Part& b) { return a.hosts.size() > b.hosts.size(); });
    return parts;
}

/// As on rails that meet only at hosts.
bool everyPairSharesAPart(const std::vector<Part>& parts, std::size_t hostCount)
{
    std::vector<std::vector<int>> partsOf(hostCount);
    for (std::size_t part = 0; part < parts.size(); ++part)
        for (const int host : parts[part].hosts)
            partsOf[host].push_back(static_cast<int>(part));
    std::set<std::vector<int>> kinds(partsOf.begin(), partsOf.end());
    kinds.erase(std::vector<int>());
    for (const std::vector<int>& one : kinds)
        for (const std::vector<int>& other : kinds)
            if (std::find_first_of(one.begin(), one.end(), other.begin(), other.end()) == one.end())
                return false;
    return true;
}

std::string listNumbers(const std::set<int>& numbers, const std::string& one, const std::string& many)
{
    std::string text = numbers.size() == 1 ? one : many;
    std::size_t listed = 0;
    for (const int number : numbers) {
        if (listed++ == mostListed)
            return text + " and " + std::to_string(numbers.size() - mostListed) + " more";
        text += " " + std::to_string(number);
    }
    return text;
}

std::string describeParts(const std::vector<Part>& parts, const std::set<int>& uncabled)
{
    std::string text = "the network is not connected. Its parts are:";
    for (std::size_t part = 0; part < std::min(parts.size(), mostListed); ++part)
        text += "\n  " + listNumbers(parts[part].switches, "switch", "switches") + ", with " +
                listNumbers(parts[part].hosts, "host", "hosts");
    if (parts.size() > mostListed)
        text += "\n  " + std::to_string(parts.size() - mostListed) + " more parts";
    if (!uncabled.empty())
        text += "\n  " + listNumbers(uncabled, "host", "hosts") + ", on no switch";
    return text + "\nSet the mapper's largestComponent (--largest-component) to use the first part alone.";
}

} // namespace

PortMap PortMap::explore(const std::vector<SwitchNode*>& switchNodes, const std::vector<HostNode*>& hostNodes,
                         double defaultGbps)
{
    std::unordered_map<const Component*, FarEnd> nodes;
    const auto number = [&](const auto& components, FarEnd::Kind kind) {
        int next = 0;
        for (const Component* component : components)
            nodes[component] = {kind, next++, 0};
    };
    number(switchNodes, FarEnd::Switch);
    number(hostNodes, FarEnd::Host);

    const auto follow = [&](const Component* component) {
        const Context& context = component->context();
        if (context.portCount() > maxPorts)
            throw std::invalid_argument(context.path() + " has more ports than the limit of " +
                                        std::to_string(maxPorts));
        std::vector<FarEnd> ends(context.portCount());
        for (int port = 0; port < context.portCount(); ++port) {
            const Link link = context.link(port);
            if (const auto peer = nodes.find(link.peer); peer != nodes.end())
                ends[port] = {peer->second.kind, peer->second.node, link.peerPort,
                              link.gbps > 0 ? link.gbps : defaultGbps};
        }
        return ends;
    };
    PortMap portMap;
    std::transform(switchNodes.begin(), switchNodes.end(), std::back_inserter(portMap.switches), follow);
    std::transform(hostNodes.begin(), hostNodes.end(), std::back_inserter(portMap.hosts), follow);
    portMap.hostFailed.resize(hostNodes.size());
    return portMap;
}

int PortMap::parseSwitch(std::string_view word) const
{
    const auto number = parseInteger(word);
    if (!number || *number < 0 || *number >= static_cast<std::int64_t>(switches.size()))
        throw std::invalid_argument("names switch '" + std::string(word) + "', but the switches are 0 to " +
                                    std::to_string(static_cast<int>(switches.size()) - 1));
    return static_cast<int>(*number);
}

void PortMap::unplug(FarEnd& end)
{
    if (end.kind != FarEnd::Nothing)
        (end.kind == FarEnd::Switch ? switches : hosts)[end.node][end.port].kind = FarEnd::Nothing;
    end.kind = FarEnd::Nothing;
}

void PortMap::failCable(FarEnd& end)
{
    const bool toHost = end.kind == FarEnd::Host;
    unplug(end);
    if (toHost)
        hostFailed[end.node] = isUncabled(hosts[end.node]);
}

void PortMap::failLinks(std::string_view list)
{
    const auto intact = switches;
    for (const std::string_view word : splitWords(list, listSeparators)) {
        const std::size_t mark = word.find_first_of("-:");
        if (mark == std::string_view::npos)
            throw std::invalid_argument("has '" + std::string(word) +
                                        "', but a link is SWITCH-SWITCH or SWITCH:PORT, as in \"0-1 3:4\"");
        const int near = parseSwitch(word.substr(0, mark));
        const std::string_view rest = word.substr(mark + 1);
        const int far = word[mark] == '-' ? parseSwitch(rest) : -1;
        bool found = false;
        for (int port = 0; port < static_cast<int>(intact[near].size()); ++port) {
            const FarEnd& end = intact[near][port];
            if (far < 0 ? end.kind != FarEnd::Nothing && parseInteger(rest) == port
                        : end.kind == FarEnd::Switch && end.node == far) {
                failCable(switches[near][port]);
                found = true;
            }
        }
        if (!found)
            throw std::invalid_argument("names link " + std::string(word) + ", but there is no such cable");
    }
}

void PortMap::failSwitches(std::string_view list)
{
    for (const std::string_view word : splitWords(list, listSeparators))
        for (FarEnd& end : switches[parseSwitch(word)])
            failCable(end);
}

void PortMap::keepLargestPart(bool mayLoseHosts)
{
    const std::vector<Part> parts = findParts(*this);
    if (parts.empty())
        throw std::invalid_argument("no host has a working cable to a switch");
    std::set<int> uncabled;
    for (int host = 0; host < static_cast<int>(hosts.size()); ++host)
        if (!hostFailed[host] && isUncabled(hosts[host]))
            uncabled.insert(host);
    if (!mayLoseHosts && (!uncabled.empty() || !everyPairSharesAPart(parts, hosts.size())))
        throw std::invalid_argument(describeParts(parts, uncabled));
    std::vector<bool> kept(switches.size());
    for (std::size_t part = 0; part < (mayLoseHosts ? 1 : parts.size()); ++part)
        for (const int at : parts[part].switches)
            kept[at] = true;
    for (int at = 0; at < static_cast<int>(switches.size()); ++at)
        if (!kept[at])
            for (FarEnd& end : switches[at])
                unplug(end);
}

} // namespace cowsim
