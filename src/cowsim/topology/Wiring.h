// Forwards a released name.
#pragma once

#include "cowsim/topology/Topology.h"

namespace cowsim {

using Wiring = Topology;

inline Topology loadWiring(const std::string& specOrPath, int hostsPerSwitch)
{
    return loadTopology(specOrPath, hostsPerSwitch);
}

} // namespace cowsim
