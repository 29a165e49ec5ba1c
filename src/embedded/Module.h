#pragma once

#include "cowsim/kernel/Cache.h"
#include "embedded/EventLoop.h"
#include "embedded/Manifest.h"
#include "embedded/ProgressFile.h"
#include "embedded/Recorder.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace cowsim::embedded {

/// What all the modules of a run share.
struct Run {
    const Manifest& manifest;
    ResultWriter& results;
    EventLoop& loop;
    std::vector<Recorder*>& listeners; ///< those of a signal start at its id, and end with null
    ProgressFile& progress;
};

/// A node of the NED tree. For a simple module, also the context of its component.
class alignas(cacheLine) Module final : public Context {
public:
    Module(const Run& run, const Manifest::Module& entry, Module* itsParent);

    Component* component() const { return model.get(); }
    const std::vector<Module*>& submodules() const { return children; }
    void connect(int port, const Link& link) { links[port] = link; }
    /// Writes the parameters and statistics, after the component has finished.
    void writeResults(Picoseconds end) const;

    std::string path() const override;
    Picoseconds cycleLength() const override { return cycle; }
    Cycles now() const override { return loop.now; }
    std::uint64_t seedSet() const override { return manifest.seedSet; }
    Cycles warmupPeriod() const override { return roundUpToCycles(loop.warmup, cycle); }
    bool setsWarmupPeriod() const override { return manifest.setsWarmupPeriod; }
    Cycles timeLimit() const override { return manifest.timeLimit ? *manifest.timeLimit / cycle : never; }

    bool boolParameter(const char* key) const override;
    std::int64_t intParameter(const char* key) const override;
    double doubleParameter(const char* key) const override;
    std::string stringParameter(const char* key) const override { return parameter(key).value; }
    std::string fileParameter(const char* key) const override { return parameter(key).value; }
    RandomValue randomParameter(const char* key) const override;
    std::string parameterOrigin(const char* key) const override { return parameter(key).origin; }

    std::vector<Component*> componentsAt(const std::string& modulePath) const override;

    int portCount() const override { return static_cast<int>(links.size()); }
    Link link(int port) const override { return links.at(port); }
    void send(int port, Message message, Cycles after) override;
    void schedule(Cycles at, Message message) override;
    void requestDecision() override { loop.requestDecision(model.get()); }
    void requestObservation() override { loop.observers.push_back(model.get()); }
    void endRun(Outcome outcome, const std::string& report) override { loop.end(outcome, report); }
    Agenda* agenda() const override { return &loop; }

    Signal signal(const char* signalName) override;
    [[gnu::noinline]] void emit(Signal signal, double value) override;
    Summary* summaryOf(Signal signal) override;
    void recordScalar(const std::string& scalar, double value, const char* unit) override;
    int declareVector(const std::string& vector, const char* unit) override;
    void recordVector(int vector, Cycles at, double value) override;

    void warn(const std::string& text) override;
    void showProgress(const char* step, std::size_t place, std::size_t count) override;

    bool hasDisplay() const override { return false; }
    void watch(const std::string& /*name*/, std::function<std::string()> /*show*/) override {}
    void displayModule(const std::string& /*modulePath*/, const char* tag, int argument,
                       const std::string& value) override
    {
        if (std::string_view(tag) == "t" && argument == 0)
            loop.caption = value;
    }
    void displayLink(int /*port*/, const char* /*tag*/, int /*argument*/,
                     const std::string& /*value*/) override
    {
    }

private:
    const Manifest::Parameter& parameter(const char* key) const;
    const std::string& fixedValue(const char* key) const;
    const Module* moduleAt(const std::string& modulePath) const;
    void collectComponents(std::vector<Component*>& found) const;
    [[noreturn, gnu::cold]] void refuseSend(int port) const;
    [[noreturn, gnu::cold]] void refuseTimer() const;

    EventLoop& loop;
    std::unique_ptr<Component> model;
    std::vector<Link> links;
    std::vector<Recorder*>& listeners;
    Picoseconds cycle;
    const Manifest& manifest;
    ResultWriter& results;
    ProgressFile& progress;
    const Manifest::Profile& profile;
    const std::string& name;
    Module* parent;
    std::vector<Module*> children;
    std::map<std::string, Recorder, std::less<>> recorders; ///< by signal
};

} // namespace cowsim::embedded
