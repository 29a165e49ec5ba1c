#pragma once

#include "opp/ModelModule.h"

#include <inet/common/INETDefs.h>
#include <vector>

static_assert(INET_VERSION == 0x0405, "cowsim needs INET 4.5");

namespace cowsim::inet_ext {

/// The component behind the cowsim module whose path a parameter holds.
template <class T> T& componentAt(omnetpp::cModule& from, const char* parameter, const char* role)
{
    const char* path = from.par(parameter);
    auto* module = dynamic_cast<opp::ModelModule*>(from.findModuleByPath(path));
    auto* component = module != nullptr ? dynamic_cast<T*>(&module->component()) : nullptr;
    if (component == nullptr)
        throw omnetpp::cRuntimeError("%s must name %s, but is \"%s\"", parameter, role, path);
    return *component;
}

/// Every module of one class in the network.
template <class T> std::vector<T*> modulesOfClass(const omnetpp::cSimulation& simulation)
{
    std::vector<T*> found;
    for (int id = 0; id <= simulation.getLastComponentId(); ++id)
        if (auto* module = dynamic_cast<T*>(simulation.getModule(id)))
            found.push_back(module);
    return found;
}

inline Picoseconds picosecondsNow()
{
    return omnetpp::simTime().inUnit(omnetpp::SIMTIME_PS);
}

inline omnetpp::simtime_t fromPicoseconds(Picoseconds time)
{
    return {time, omnetpp::SIMTIME_PS};
}

} // namespace cowsim::inet_ext
