// OMNeT++ passes over a key that matches nothing. For a model that cowsim's own resolver cannot read, such as
// one on INET, `cowsim` lists the keys of --set in COWSIM_REQUIRED_KEYS, and they are checked here.

#include <omnetpp.h>

#include <cstdlib>
#include <sstream>
#include <string>

namespace cowsim::opp {
namespace {

class KeySearch {
public:
    explicit KeySearch(const std::string& key) : pattern(key.c_str(), true, true, true) {}

    /// Whether the key has given a value to a parameter in this module or below it.
    bool tookEffectIn(omnetpp::cModule& module)
    {
        if (tookEffectOn(module))
            return true;
        for (omnetpp::cModule::ChannelIterator channel(&module); !channel.end(); ++channel)
            if (tookEffectOn(**channel))
                return true;
        for (omnetpp::cModule::SubmoduleIterator child(&module); !child.end(); ++child)
            if (tookEffectIn(**child))
                return true;
        return false;
    }

    std::string fault() const
    {
        return fixedAt.empty() ? "matches no parameter" : "has no effect; " + fixedAt + " fixes the value";
    }

private:
    bool tookEffectOn(omnetpp::cComponent& component)
    {
        for (int index = 0; index < component.getNumParams(); ++index) {
            const omnetpp::cPar& parameter = component.par(index);
            if (!pattern.matches(parameter.getFullPath().c_str()))
                continue;
            const std::string origin = parameter.getSourceLocation();
            if (origin.find(".ned:") == std::string::npos)
                return true;
            fixedAt = origin;
        }
        return false;
    }

    omnetpp::cPatternMatcher pattern;
    std::string fixedAt;
};

class RequiredKeys : public omnetpp::cISimulationLifecycleListener {
    void lifecycleEvent(omnetpp::SimulationLifecycleEventType event, omnetpp::cObject* /*details*/) override
    {
        // After initialisation, so that the modules which it creates count too.
        const char* keys = std::getenv("COWSIM_REQUIRED_KEYS");
        if (event != omnetpp::LF_POST_NETWORK_INITIALIZE || keys == nullptr)
            return;
        std::istringstream words(keys);
        for (std::string key; words >> key;) {
            KeySearch search(key);
            if (!search.tookEffectIn(*omnetpp::getSimulation()->getSystemModule()))
                throw omnetpp::cRuntimeError("command line: %s %s", key.c_str(), search.fault().c_str());
        }
    }
};

RequiredKeys requiredKeys;

} // namespace

EXECUTE_ON_STARTUP(omnetpp::getEnvir()->addLifecycleListener(&requiredKeys))

} // namespace cowsim::opp
