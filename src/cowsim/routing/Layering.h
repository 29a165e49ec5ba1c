#pragma once

#include "cowsim/routing/ForwardingTable.h"

namespace cowsim {

/// Gives each path, the longest first, the lowest level on which it closes no cycle of dependencies. A path
/// stays on the lane of its level. Returns the lanes needed. Throws std::invalid_argument if they are far
/// more than any fabric has, or the search passes its limit.
int layerPaths(ForwardingTable& table);

} // namespace cowsim
