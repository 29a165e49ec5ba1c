#include "cowsim/myrinet/Route.h"

#include "cowsim/kernel/TextFile.h"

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

} // namespace

std::string formatRoute(const Route& route)
{
    std::string text = route.sourcePort == 0 ? "" : "@" + std::to_string(route.sourcePort);
    for (const RouteFlit flit : route.flits) {
        if (!text.empty())
            text += ' ';
        text += flit == itbMarker ? "I" : std::to_string(flit);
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
            route.flits.push_back(word == "I" || word == "i" ? itbMarker : parsePort(word));
        first = false;
    }
    return route;
}

} // namespace cowsim
