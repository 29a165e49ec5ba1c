#include "cowsim/net/Route.h"

#include "cowsim/kernel/Words.h"

#include <stdexcept>

namespace cowsim {
namespace {

RouteFlit parsePort(std::string_view word)
{
    const auto port = parseInteger(word);
    if (!port || *port < 0 || *port >= maxPorts)
        throw std::invalid_argument("'" + std::string(word) +
                                    "' in the route is neither a port number nor I");
    return static_cast<RouteFlit>(*port);
}

RouteFlit parseStep(std::string_view word)
{
    const std::size_t colon = word.find(':');
    if (colon == std::string_view::npos)
        return parsePort(word);
    const auto lane = parseInteger(word.substr(colon + 1));
    if (!lane || *lane < 0 || *lane >= maxLanes)
        throw std::invalid_argument("'" + std::string(word) + "' in the route has no lane from 0 to " +
                                    std::to_string(maxLanes - 1) + " after its colon");
    return routeStep(parsePort(word.substr(0, colon)), static_cast<int>(*lane));
}

std::string formatStep(RouteFlit step)
{
    return std::to_string(portOf(step)) + (laneOf(step) == 0 ? "" : ":" + std::to_string(laneOf(step)));
}

} // namespace

std::string formatRoute(const Route& route)
{
    std::string text = route.sourcePort == 0 ? "" : "@" + std::to_string(route.sourcePort);
    for (const RouteFlit flit : route.flits) {
        if (!text.empty())
            text += ' ';
        text += flit == itbMarker ? "I" : formatStep(flit);
    }
    return text;
}

Route parseRoute(std::string_view text)
{
    Route route;
    bool first = true;
    for (const std::string_view word : splitWords(text)) {
        if (first && word.front() == '@')
            route.sourcePort = parsePort(word.substr(1));
        else
            route.flits.push_back(word == "I" || word == "i" ? itbMarker : parseStep(word));
        first = false;
    }
    return route;
}

} // namespace cowsim
