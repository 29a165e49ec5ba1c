#include "opp/Parameters.h"

#include <filesystem>

namespace cowsim::opp {

omnetpp::cModule* enclosingModuleWith(omnetpp::cComponent& start, const char* parameter)
{
    auto* module = start.isModule() ? static_cast<omnetpp::cModule*>(&start) : start.getParentModule();
    while (module != nullptr && !module->hasPar(parameter))
        module = module->getParentModule();
    return module;
}

std::string resolvedPath(const omnetpp::cPar& parameter)
{
    std::string name = parameter.stdstringValue();
    const char* folder = parameter.getBaseDirectory();
    if (name.empty() || folder == nullptr)
        return name;
    return (std::filesystem::path(folder) / name).string();
}

} // namespace cowsim::opp
