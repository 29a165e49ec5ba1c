#pragma once

#include "cowsim/kernel/Context.h"
#include "opp/RunState.h"

#include <memory>
#include <omnetpp.h>
#include <vector>

namespace cowsim::opp {

class ModelModule;

/// OMNeT++ as a component sees it.
class ModuleContext final : public Context {
public:
    explicit ModuleContext(ModelModule& owner);

    RunState& run() const { return *runState; }

    std::string path() const override;
    Picoseconds cycleLength() const override { return cyclePicoseconds; }
    Cycles now() const override { return simulation.getSimTime().raw() / cycleTicks; }
    std::uint64_t seedSet() const override;
    Cycles warmupPeriod() const override;
    bool setsWarmupPeriod() const override;
    Cycles timeLimit() const override;

    bool boolParameter(const char* name) const override;
    std::int64_t intParameter(const char* name) const override;
    double doubleParameter(const char* name) const override;
    std::string stringParameter(const char* name) const override;
    std::string fileParameter(const char* name) const override;
    RandomValue randomParameter(const char* name) const override;
    std::string parameterOrigin(const char* name) const override;

    std::vector<Component*> componentsAt(const std::string& modulePath) const override;

    int portCount() const override { return static_cast<int>(ports.size()); }
    Link link(int port) const override;
    void send(int port, Message message, Cycles after) override;
    void schedule(Cycles at, Message message) override;
    void requestDecision() override { runState->requestDecision(module); }
    void requestObservation() override { runState->requestObservation(module); }
    void endRun(Outcome outcome, const std::string& report) override;

    Signal signal(const char* name) override;
    void emit(Signal signal, double value) override;
    void recordScalar(const std::string& name, double value, const char* unit) override;
    int declareVector(const std::string& name, const char* unit) override;
    void recordVector(int vector, Cycles at, double value) override;

    bool logs() const override { return runState->traced(); }
    void log(LogLevel level, const std::string& line) override;
    void warn(const std::string& text) override;

    bool hasDisplay() const override;
    void watch(const std::string& name, std::function<std::string()> show) override;
    void displayModule(const std::string& modulePath, const char* tag, int argument,
                       const std::string& value) override;
    void displayLink(int port, const char* tag, int argument, const std::string& value) override;

private:
    struct Port {
        omnetpp::cGate* out = nullptr;
        omnetpp::cGate* cable = nullptr; ///< where the first channel with a delay starts
        ModelModule* peer = nullptr;
        int peerId = 0;
        int peerGateId = 0;
        int peerPort = 0;
        bool plain = false; ///< nothing on the way sees or changes a message
        omnetpp::SimTime channelDelay;
        Cycles delay = 0;
        double gbps = 0;
    };

    Port followPort(int index) const;
    omnetpp::cModule* moduleAt(const std::string& modulePath) const;
    omnetpp::SimTime timeOf(Cycles cycle) const;
    Cycles roundUp(const omnetpp::SimTime& duration) const
    {
        return roundUpToCycles(duration.raw(), cycleTicks);
    }
    ModelMessage* wrap(int port, int arrivalPort, const Message& message);

    ModelModule& module;
    omnetpp::cSimulation& simulation;
    std::shared_ptr<RunState> runState;
    Picoseconds cyclePicoseconds;
    std::int64_t cycleTicks; ///< in the run's simtime-resolution
    Cycles lastCycle;        ///< that simtime_t can hold
    std::vector<Port> ports;
    std::vector<std::unique_ptr<omnetpp::cOutVector>> vectors;
};

} // namespace cowsim::opp
