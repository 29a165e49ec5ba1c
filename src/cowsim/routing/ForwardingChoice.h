#pragma once

#include "cowsim/routing/ForwardingTable.h"
#include "cowsim/routing/NextHops.h"

#include <memory>

namespace cowsim {

/// A table that picks among the next hops so as to unload the busiest links, at their own rates.
std::unique_ptr<ForwardingTable> chooseForwarding(const RoutingGraph& fabric, NextHops& hops,
                                                  int mostWays = maxPorts);

/// Changes single entries of a full table where that unloads busy links. An even table stays as it is.
void evenOut(ForwardingTable& table, NextHops& hops);

} // namespace cowsim
