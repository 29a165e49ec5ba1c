#pragma once

#include <omnetpp.h>
#include <string>

namespace cowsim::opp {

/// The nearest module, from `start` upwards, that has the parameter; null if there is none.
omnetpp::cModule* enclosingModuleWith(omnetpp::cComponent& start, const char* parameter);

/// The value of a string parameter as a path, resolved from the file that assigns it. Empty stays empty.
std::string resolvedPath(const omnetpp::cPar& parameter);

} // namespace cowsim::opp
