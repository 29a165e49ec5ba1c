#pragma once

#include "cowsim/routing/DestinationRoutes.h"
#include "cowsim/routing/RouteMapper.h"

#include <string>

namespace cowsim {

class LineReader;

constexpr std::size_t mostHostsInRouteFile = 65536;

/// Reads the CSV source,destination,route. Throws std::invalid_argument for a fault in the current line.
std::unique_ptr<RouteTable> readRoutes(const RoutingGraph& fabric, LineReader& reader);

/// Writes the CSV source,destination,route from the table that each host uses most under load.
void writeRoutes(const RouteMapper& mapper, const std::string& file);

/// The table that all hosts use most under load. Throws std::invalid_argument unless there is one, and it
/// goes by destination.
const DestinationRoutes& commonDestinationRoutes(const RouteMapper& mapper);

} // namespace cowsim
