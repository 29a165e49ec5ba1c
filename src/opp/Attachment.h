#pragma once

#include <memory>
#include <omnetpp.h>

namespace cowsim::opp {

/// Keeps one T with a module and lets it go with the module, so that nothing outlives a run. A listener
/// is the only kind of object that OMNeT++ lets one hang on a module of any class.
template <class T> class Attachment final : public omnetpp::cListener {
public:
    /// The module's T, made by `create` on first use.
    template <class Factory> static const std::shared_ptr<T>& of(omnetpp::cModule& module, Factory create)
    {
        const omnetpp::simsignal_t key = omnetpp::cComponent::registerSignal("cowsimAttachment");
        for (omnetpp::cIListener* listener : module.getLocalSignalListeners(key))
            if (auto* attachment = dynamic_cast<Attachment*>(listener))
                return attachment->object;
        auto* attachment = new Attachment(create());
        module.subscribe(key, attachment);
        return attachment->object;
    }

    void unsubscribedFrom(omnetpp::cComponent* /*module*/, omnetpp::simsignal_t /*key*/) override
    {
        delete this;
    }

private:
    explicit Attachment(std::shared_ptr<T> created) : object(std::move(created)) {}

    std::shared_ptr<T> object;
};

} // namespace cowsim::opp
