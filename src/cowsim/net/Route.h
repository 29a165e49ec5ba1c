#pragma once

#include "cowsim/kernel/Message.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cowsim {

/// One step of a route: a switch's output port, with its lane in the top four bits, or the marker of an
/// in-transit buffer. On Myrinet it is a flit of the header, and the lane is 0.
using RouteFlit = std::uint16_t;
constexpr RouteFlit itbMarker = 0xffff;
constexpr int maxLanes = 15;

constexpr RouteFlit routeStep(int port, int lane)
{
    return static_cast<RouteFlit>(lane * maxPorts + port);
}

constexpr int portOf(RouteFlit step)
{
    return step % maxPorts;
}

constexpr int laneOf(RouteFlit step)
{
    return step / maxPorts;
}

struct Route {
    int sourcePort = 0; ///< the host's own port; only hosts with several have a choice
    std::vector<RouteFlit> flits;
};

/// "5 2 I 4:1 0", where 4:1 is port 4 on lane 1; a route that leaves by the host's port 1 starts with "@1".
std::string formatRoute(const Route& route);
/// The inverse of formatRoute(). Throws std::invalid_argument with the cause.
Route parseRoute(std::string_view text);

} // namespace cowsim
