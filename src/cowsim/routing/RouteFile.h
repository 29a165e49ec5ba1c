#pragma once

#include "cowsim/routing/RouteMapper.h"

#include <string>

namespace cowsim {

/// Writes the CSV source,destination,route from the table that each host uses most under load.
void writeRoutes(const RouteMapper& mapper, const std::string& file);

} // namespace cowsim
