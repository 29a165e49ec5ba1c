#pragma once

#include "cowsim/topology/GeneratorRequest.h"
#include "cowsim/topology/Generators.h"

/// Generators of networks that are crossed in a few hops. docs/topologies.md gives their numbering.
namespace cowsim::lowDiameter {

Draft clos(const GeneratorRequest& request);
Draft dragonfly(const GeneratorRequest& request);
/// With one dimension, the full graph.
Draft hyperX(const GeneratorRequest& request);
Draft slimFly(const GeneratorRequest& request);

} // namespace cowsim::lowDiameter
