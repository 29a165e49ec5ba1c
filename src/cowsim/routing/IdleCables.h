#pragma once

#include "cowsim/routing/RoutingGraph.h"

#include <vector>

namespace cowsim {

/// The cables between switches that have neither channel in `used`, if enough of them lie on shortest paths
/// between hosts to be worth a warning: a tenth of all cables. Otherwise 0.
int wastedCables(const RoutingGraph& fabric, const std::vector<bool>& used);

} // namespace cowsim
