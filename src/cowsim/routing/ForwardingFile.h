#pragma once

#include "cowsim/routing/DestinationRoutes.h"

#include <memory>
#include <string>

namespace cowsim {

// The format is in docs/forwarding.md.

/// Whether a regular file starts as a forwarding file does.
bool isForwardingFile(const std::string& file);
/// Throws InputError unless the tables lead from each working host port to each other on its rail.
std::unique_ptr<DestinationRoutes> readForwarding(const RoutingGraph& fabric, const std::string& file);
/// Throws std::invalid_argument if the routes do not fit the format.
void writeForwarding(const DestinationRoutes& routes, const std::string& file);

} // namespace cowsim
