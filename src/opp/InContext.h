#pragma once

#include <omnetpp.h>
#include <optional>

namespace cowsim::opp {

/// Makes a module OMNeT++'s context for a scope, unless it is already.
///
/// Not model API: the context switchers are what Enter_Method_Silent expands to. That macro works only in
/// the entered module's own methods, and here one event serves the decisions of every model touched in a
/// cycle. It saves an event for each decision, and the formatting of a call that nothing would show.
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
