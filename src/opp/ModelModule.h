#pragma once

#include "cowsim/kernel/Component.h"

#include <memory>
#include <omnetpp.h>

namespace cowsim::opp {

class ModuleContext;

/// The simple module behind every NED type that extends cowsim.contract.Model. It runs the Component
/// that the type's @model property names.
class ModelModule : public omnetpp::cSimpleModule {
public:
    ModelModule();
    ~ModelModule() override;

    /// For other modules, such as INET's. They may call it from their own context, without Enter_Method.
    Component& component()
    {
        if (!model)
            createComponent();
        return *model;
    }

    /// Calls the component, and turns a refusal of the user's input into an OMNeT++ error.
    template <class Function> void call(Function function)
    {
        try {
            function(component());
        } catch (const InputError& error) {
            throw omnetpp::cRuntimeError("%s", error.what());
        }
    }

    /// Takes a message from whichever module held it last.
    omnetpp::cMessage* own(omnetpp::cMessage* message)
    {
        if (message->getOwner() != this)
            take(message);
        return message;
    }

    /// Evaluates a volatile parameter with random numbers from one of our streams.
    double draw(const omnetpp::cPar& parameter, Random& stream);
    omnetpp::cRNG* getRNG(int number) const override;

protected:
    int numInitStages() const override { return stageCount; }
    void initialize(int stage) override;
    void handleMessage(omnetpp::cMessage* message) override;
    void finish() override;
    void refreshDisplay() const override;

private:
    void createComponent();

    std::unique_ptr<ModuleContext> context;
    std::unique_ptr<Component> model;
    omnetpp::cRNG* drawing = nullptr;
};

} // namespace cowsim::opp
