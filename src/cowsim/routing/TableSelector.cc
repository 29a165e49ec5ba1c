#include "cowsim/routing/TableSelector.h"

#include "cowsim/routing/RouteMapper.h"

#include <stdexcept>

namespace cowsim {

const RouteTable* TableSelector::useTable(const char* parameter)
{
    auto* routeMapper = dynamic_cast<RouteMapper*>(mapper);
    if (routeMapper == nullptr)
        refuse(parameter, "needs a cowsim.routing.RouteMapper in the network");
    try {
        return lastTable = &routeMapper->useTable(context().stringParameter(parameter), host);
    } catch (const std::invalid_argument& fault) {
        refuse(parameter, fault.what());
    }
}

} // namespace cowsim
