#include "opp/ModelModule.h"

#include "cowsim/kernel/Registry.h"
#include "opp/ModuleContext.h"
#include "opp/StreamRng.h"

using namespace omnetpp;

namespace cowsim::opp {

Define_Module(ModelModule);

ModelModule::ModelModule() = default;

ModelModule::~ModelModule()
{
    if (context)
        context->run().deleteSpareMessages(*this);
}

void ModelModule::createComponent()
{
    const cProperty* property = getProperties()->get("model");
    const char* name = property != nullptr ? property->getValue(cProperty::DEFAULTKEY) : nullptr;
    if (name == nullptr)
        throw cRuntimeError("%s needs a @model property that names its C++ class", getNedTypeName());
    std::unique_ptr<Component> created = createModel(name);
    if (!created)
        throw cRuntimeError("%s has @model(%s), but no loaded library has COWSIM_MODEL(%s)", getNedTypeName(),
                            name, name);
    context = std::make_unique<ModuleContext>(*this);
    model = std::move(created);
    model->bind(*context);
}

double ModelModule::draw(const cPar& parameter, Random& stream)
{
    StreamRng numbers(stream);
    drawing = &numbers;
    const std::unique_ptr<cRNG*, void (*)(cRNG**)> reset(&drawing, [](cRNG** used) { *used = nullptr; });
    return parameter.getType() == cPar::INT ? static_cast<double>(parameter.intValue())
                                            : parameter.doubleValue();
}

cRNG* ModelModule::getRNG(int number) const
{
    return drawing != nullptr ? drawing : cSimpleModule::getRNG(number);
}

void ModelModule::initialize(int stage)
{
    call([stage](Component& component) { component.initialize(static_cast<Stage>(stage)); });
}

void ModelModule::handleMessage(cMessage* message)
{
    if (!isFromModel(*message))
        throw cRuntimeError("%s is not from a cowsim model", message->getClassAndFullName().c_str());
    context->run().handle(*this, static_cast<ModelMessage*>(message));
}

void ModelModule::finish()
{
    call([](Component& component) { component.finish(); });
}

void ModelModule::refreshDisplay() const
{
    if (initialized())
        model->refreshDisplay();
}

} // namespace cowsim::opp
