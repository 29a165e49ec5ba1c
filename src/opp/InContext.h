#pragma once

#include <omnetpp.h>
#include <optional>

namespace cowsim::opp {

/// Makes a module OMNeT++'s context for a scope, unless it is already. This is Enter_Method_Silent, less
/// its cost where no event log or front end would show the call.
class InContext {
public:
    InContext(omnetpp::cModule& module, bool traced, const char* method)
    {
        if (module.getSimulation()->getContext() == &module)
            return;
        if (traced)
            shown.emplace(&module).methodCallSilent("%s", method);
        else
            unseen.emplace(&module);
    }

private:
    std::optional<omnetpp::cMethodCallContextSwitcher> shown;
    std::optional<omnetpp::cContextSwitcher> unseen;
};

} // namespace cowsim::opp
