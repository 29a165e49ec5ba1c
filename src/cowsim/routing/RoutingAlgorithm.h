#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/routing/RouteTable.h"

#include <memory>

namespace cowsim {

class RouteMapper;

/// Computes one route table, if a selector asks the mapper for it.
class RoutingAlgorithm : public Component {
public:
    /// Called in Stage::Prepare. Throws std::invalid_argument if it cannot route the network.
    virtual std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) = 0;
};

} // namespace cowsim
