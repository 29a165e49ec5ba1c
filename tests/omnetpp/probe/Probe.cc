#include <iostream>
#include <omnetpp.h>

using namespace omnetpp;

namespace {

/// Prints what Qtenv's inspectors would show of an object and of all below it, a tab-separated line a fact.
class Inspector : public cVisitor {
public:
    bool visit(cObject* object) override
    {
        if (dynamic_cast<cWatchBase*>(object) != nullptr)
            print("watch", object->getFullPath(), object->str());
        else if (auto* module = dynamic_cast<cModule*>(object))
            print("module", module->getFullPath(), module->getDisplayString().str());
        else if (auto* channel = dynamic_cast<cChannel*>(object))
            print("channel", channel->getFullPath(), channel->getDisplayString().str());
        else if (auto* message = dynamic_cast<cMessage*>(object))
            print("message", message->getName(), fieldsOf(*message));
        object->forEachChild(this);
        return true;
    }

private:
    static void print(const char* kind, const std::string& name, const std::string& text)
    {
        std::cout << kind << '\t' << name << '\t' << text << '\n';
    }

    static std::string fieldsOf(cMessage& message)
    {
        const cClassDescriptor& type = *message.getDescriptor();
        const int inherited = cClassDescriptor::getDescriptorFor("omnetpp::cMessage")->getFieldCount();
        std::string text;
        for (int field = inherited; field < type.getFieldCount(); ++field)
            text += std::string(type.getFieldName(field)) + '=' +
                    type.getFieldValueAsString(toAnyPtr(&message), field, 0) + ';';
        return text;
    }
};

} // namespace

class Probe : public cSimpleModule {
    void initialize() override { scheduleAt(par("time"), new cMessage("probe")); }

    void handleMessage(cMessage* message) override
    {
        delete message;
        Inspector().process(getSimulation());
        endSimulation();
    }
};

Define_Module(Probe);
