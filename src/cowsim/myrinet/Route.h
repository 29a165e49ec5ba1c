#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cowsim {

/// One flit of a header: a switch's output port, or the marker that an in-transit NIC strips.
using RouteFlit = std::uint16_t;
constexpr RouteFlit itbMarker = 0xffff;

/// The most ports on one switch or host.
constexpr int maxPorts = 4096;

struct Route {
    int sourcePort = 0; ///< the host's own port; only hosts with several have a choice
    std::vector<RouteFlit> flits;
};

/// "5 2 I 4 0"; a route that leaves by the host's port 1 starts with "@1".
std::string formatRoute(const Route& route);
/// The inverse of formatRoute(). Throws std::invalid_argument with the cause.
Route parseRoute(std::string_view text);

} // namespace cowsim
