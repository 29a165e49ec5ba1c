#include <iostream>
#include <omnetpp.h>

using namespace omnetpp;

/// Looks into the future event set in the middle of a run, as a user's module may, and lets the run go on.
class Lister : public cSimpleModule {
    void initialize() override { scheduleAt(par("time"), new cMessage("list")); }

    void handleMessage(cMessage* message) override
    {
        delete message;
        cFutureEventSet& events = *getSimulation()->getFES();
        std::cout << "class " << events.getClassName() << '\n';
        std::cout << "listed " << events.getLength() << ' ' << events.peekFirst()->getArrivalTime() << '\n';
        events.sort();
        for (int place = 0; place < events.getLength(); ++place)
            std::cout << "listed " << events.get(place)->getArrivalTime() << '\n';
    }
};

Define_Module(Lister);
