// What a packet costs its host between IP and the card.

#include "cowsim/hosts/HostResources.h"
#include "inet_ext/Modules.h"

#include <deque>
#include <functional>
#include <utility>

namespace cowsim::inet_ext {

using namespace omnetpp;

/// A pipeline of steps. Each takes one packet at a time, so that sending and receiving interleave on the core
/// and the bus instead of reserving a whole window ahead of each other.
class DriverPath : public cSimpleModule {
public:
    ~DriverPath() override
    {
        for (Step& step : steps)
            cancelEvent(&step.done);
    }

protected:
    /// Reserves a step's work on a packet, and gives its end.
    using Work = std::function<Picoseconds(cPacket&)>;

    void initialize() override
    {
        resources = &componentAt<HostResources>(*this, "resourcesModule", "a HostResources module");
    }

    void addStep(const char* name, Work work)
    {
        Step& step = steps.emplace_back();
        step.work = std::move(work);
        step.packets.setName(name);
        step.done.setName(name);
        step.done.setKind(static_cast<short>(steps.size() - 1));
    }

    void addBusStep()
    {
        addStep("bus", [this](cPacket& packet) {
            return resources->transfer(picosecondsNow(), packet.getByteLength());
        });
    }

    void handleMessage(cMessage* message) override
    {
        if (message->isSelfMessage()) {
            const std::size_t index = message->getKind();
            enter(index + 1, steps[index].packets.pop());
            serve(index);
        } else {
            enter(0, check_and_cast<cPacket*>(message));
        }
    }

    HostResources* resources = nullptr;

private:
    struct Step {
        Work work;
        cPacketQueue packets; ///< the first is being worked on
        cMessage done;
    };

    void enter(std::size_t index, cPacket* packet)
    {
        if (index == steps.size()) {
            send(packet, "out");
        } else {
            steps[index].packets.insert(packet);
            serve(index);
        }
    }

    void serve(std::size_t index)
    {
        Step& step = steps[index];
        while (!step.done.isScheduled() && !step.packets.isEmpty()) {
            const simtime_t end = fromPicoseconds(step.work(*step.packets.front()));
            if (end > simTime())
                scheduleAt(end, &step.done);
            else
                enter(index + 1, step.packets.pop());
        }
    }

    std::deque<Step> steps;
};

class SendPath : public DriverPath {
protected:
    void initialize() override
    {
        DriverPath::initialize();
        addStep("core", [this](cPacket& packet) {
            return resources->sendPacket(resources->copy(picosecondsNow(), packet.getByteLength()));
        });
        addBusStep();
    }
};

Define_Module(SendPath);

class ReceivePath : public DriverPath {
protected:
    void initialize() override
    {
        DriverPath::initialize();
        interruptDelay = par("interruptDelay");
        if (interruptDelay < SIMTIME_ZERO)
            throw cRuntimeError("interruptDelay must be at least 0s");
        addBusStep();
        addStep("interrupt", [this](cPacket& packet) { return awaitInterrupt(packet); });
        addStep("core", [this](cPacket& packet) { return handle(packet); });
    }

private:
    /// Stamps the packet with the time of the interrupt that announces it.
    Picoseconds awaitInterrupt(cPacket& packet)
    {
        if (simTime() > lastRaised)
            lastRaised = simTime() + interruptDelay;
        packet.setTimestamp(lastRaised);
        return lastRaised.inUnit(SIMTIME_PS);
    }

    Picoseconds handle(const cPacket& packet)
    {
        Picoseconds from = picosecondsNow();
        if (std::exchange(lastHandled, packet.getTimestamp()) != packet.getTimestamp())
            from = resources->interrupt(from);
        return resources->copy(resources->receivePacket(from), packet.getByteLength());
    }

    simtime_t interruptDelay;
    simtime_t lastRaised = -1;
    simtime_t lastHandled = -1;
};

Define_Module(ReceivePath);

} // namespace cowsim::inet_ext
