#include "embedded/Module.h"

#include "cowsim/kernel/Registry.h"
#include "embedded/RandomExpression.h"

#include <algorithm>
#include <cstdlib>
#include <fnmatch.h>
#include <iostream>

namespace cowsim::embedded {
namespace {

/// Only `*` is special in the manifest's patterns.
bool matches(const std::string& pattern, const std::string& text)
{
    std::string escaped;
    for (const char letter : pattern)
        escaped += letter == '*' ? std::string("*") : std::string{'\\', letter};
    return fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

bool isRecorded(const std::vector<Manifest::ScalarRule>& rules, const std::string& name)
{
    const auto rule = std::find_if(rules.begin(), rules.end(), [&](const Manifest::ScalarRule& each) {
        return matches(each.pattern, name);
    });
    return rule == rules.end() || rule->recorded;
}

} // namespace

Module::Module(const Run& run, const Manifest::Module& entry, Module* itsParent)
    : loop(run.loop), links(entry.ports), listeners(run.listeners), cycle(run.manifest.cycle),
      manifest(run.manifest), results(run.results), progress(run.progress),
      profile(run.manifest.profiles[entry.profile]), name(entry.name), parent(itsParent)
{
    if (parent != nullptr)
        parent->children.push_back(this);
    if (!profile.model.empty()) {
        model = createModel(profile.model);
        if (!model)
            throw InputError(path(), "the embedded kernel has no model '" + profile.model +
                                         "'; use --kernel omnetpp");
        model->bind(*this);
    }
    for (const Manifest::Statistic& statistic : profile.statistics)
        recorders.try_emplace(statistic.signal, results, path()).first->second.addResult(statistic);
}

std::string Module::path() const
{
    return parent == nullptr ? name : parent->path() + '.' + name;
}

const Manifest::Parameter& Module::parameter(const char* key) const
{
    const auto found = profile.parameters.find(std::string_view(key));
    if (found == profile.parameters.end())
        throw InputError(path(), "its model needs the parameter '" + std::string(key) + "'");
    return found->second;
}

bool Module::boolParameter(const char* key) const
{
    return parameter(key).value == "true";
}

std::int64_t Module::intParameter(const char* key) const
{
    const auto value = parseInteger(fixedValue(key));
    if (!value)
        throw InputError(parameterOrigin(key), path() + '.' + key + " must be a whole number within 64 bits");
    return *value;
}

double Module::doubleParameter(const char* key) const
{
    return std::strtod(fixedValue(key).c_str(), nullptr);
}

const std::string& Module::fixedValue(const char* key) const
{
    const Manifest::Parameter& found = parameter(key);
    if (found.type == "random")
        throw InputError(found.origin, path() + '.' + key + " is read only once, so it cannot be random");
    return found.value;
}

RandomValue Module::randomParameter(const char* key) const
{
    const Manifest::Parameter& found = parameter(key);
    return found.type == "random" ? RandomExpression(found.value, found.origin) : RandomValue();
}

const Module* Module::moduleAt(const std::string& modulePath) const
{
    const Module* module = this;
    for (const std::string_view step : splitWords(modulePath, ".")) {
        if (step == "<root>") {
            while (module->parent != nullptr)
                module = module->parent;
        } else if (step == "^")
            module = module->parent;
        else {
            const auto found = std::find_if(module->children.begin(), module->children.end(),
                                            [&](const Module* child) { return child->name == step; });
            module = found == module->children.end() ? nullptr : *found;
        }
        if (module == nullptr)
            break;
    }
    return module;
}

void Module::collectComponents(std::vector<Component*>& found) const
{
    if (model)
        found.push_back(model.get());
    for (const Module* child : children)
        child->collectComponents(found);
}

std::vector<Component*> Module::componentsAt(const std::string& modulePath) const
{
    std::vector<Component*> found;
    if (const Module* module = moduleAt(modulePath))
        module->collectComponents(found);
    return found;
}

void Module::refuseSend(int port) const
{
    throw InputError(path(), "port " + std::to_string(port) + " needs a link that takes at least one cycle");
}

void Module::refuseTimer() const
{
    throw InputError(path(), "a timer must be set for a later cycle");
}

void Module::send(int port, Message message, Cycles after)
{
    const Link& cable = links[port];
    if (cable.peer == nullptr || after + cable.delay < 1)
        refuseSend(port);
    loop.arrivalsMayInteract = true;
    loop.calendar.add(loop.now + after + cable.delay, cable.peer, cable.peerPort, message);
}

void Module::schedule(Cycles at, Message message)
{
    if (at < loop.firstOpenCycle)
        refuseTimer();
    loop.arrivalsMayInteract = true;
    loop.calendar.add(at, model.get(), timerPort, message);
}

Signal Module::signal(const char* signalName)
{
    const std::size_t first = listeners.size();
    for (Module* module = this; module != nullptr; module = module->parent) {
        const auto found = module->recorders.find(std::string_view(signalName));
        if (found != module->recorders.end())
            listeners.push_back(&found->second);
    }
    if (listeners.size() == first)
        return {};
    listeners.push_back(nullptr);
    return {static_cast<int>(first), true};
}

void Module::emit(Signal signal, double value)
{
    const Picoseconds time = loop.now * cycle + loop.pastNow;
    if (signal.recorded && time >= loop.warmup)
        for (Recorder* const* recorder = &listeners[signal.id]; *recorder != nullptr; ++recorder)
            (*recorder)->collect(time, value);
}

Summary* Module::summaryOf(Signal signal)
{
    if (!signal.recorded || loop.now * cycle < loop.warmup || listeners[signal.id + 1] != nullptr)
        return nullptr;
    return listeners[signal.id]->soleSummary();
}

void Module::warn(const std::string& text)
{
    std::cerr << text << '\n';
}

void Module::showProgress(const char* step, std::size_t place, std::size_t count)
{
    if (progress.isDue())
        progress.write(std::string(step) + ' ' + std::to_string(place) + " of " + std::to_string(count));
}

void Module::recordScalar(const std::string& scalar, double value, const char* unit)
{
    if (isRecorded(profile.scalarRules, scalar))
        results.scalar(path(), scalar, value, *unit == 0 ? Attributes{} : Attributes{{"unit", unit}});
}

int Module::declareVector(const std::string& vector, const char* unit)
{
    if (!isRecorded(profile.vectorRules, vector))
        return -1;
    Attributes attributes{{"interpolationmode", "backward-sample-hold"}};
    if (*unit != 0)
        attributes.emplace_back("unit", unit);
    return results.declareVector(path(), vector, attributes);
}

void Module::recordVector(int vector, Cycles at, double value)
{
    if (vector >= 0 && at * cycle >= loop.warmup)
        results.vectorValue(vector, at * cycle, value);
}

void Module::writeResults(Picoseconds end) const
{
    if (!profile.records.empty()) {
        const std::string fullPath = path();
        for (const Manifest::ParameterRecord& record : profile.records)
            results.parameter(fullPath, record);
    }
    for (const auto& [signalName, recorder] : recorders)
        recorder.finish(end);
}

} // namespace cowsim::embedded
