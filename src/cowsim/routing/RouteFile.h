#pragma once

#include "cowsim/routing/DestinationRoutes.h"
#include "cowsim/routing/RouteMapper.h"

#include <string>

namespace cowsim {

/// Writes the CSV source,destination,route from the table that each host uses most under load.
void writeRoutes(const RouteMapper& mapper, const std::string& file);

/// The table that all hosts use most under load. Throws std::invalid_argument unless there is one, and it
/// goes by destination.
const DestinationRoutes& commonDestinationRoutes(const RouteMapper& mapper);

} // namespace cowsim
