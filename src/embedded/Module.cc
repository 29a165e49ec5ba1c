#include "embedded/Module.h"

#include "cowsim/kernel/Registry.h"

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

} // namespace

Module::Module(const Run& run, const Manifest::Module& entry, Module* itsParent)
    : loop(run.loop), links(entry.ports), listeners(run.listeners), cycle(run.manifest.cycle),
      manifest(run.manifest), results(run.results), profile(run.manifest.profiles[entry.profile]),
      name(entry.name), parent(itsParent)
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
    const auto value = parseInteger(parameter(key).value);
    if (!value)
        throw InputError(parameterOrigin(key), path() + '.' + key + " must be a whole number within 64 bits");
    return *value;
}

double Module::doubleParameter(const char* key) const
{
    return std::strtod(parameter(key).value.c_str(), nullptr);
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
    loop.calendar.add(loop.now + after + cable.delay, cable.peer, cable.peerPort, message);
}

void Module::schedule(Cycles at, Message message)
{
    if (at < loop.firstOpenCycle)
        refuseTimer();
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

void Module::warn(const std::string& text)
{
    std::cerr << text << '\n';
}

void Module::recordScalar(const std::string& scalar, double value, const char* unit)
{
    const auto rule =
        std::find_if(profile.scalarRules.begin(), profile.scalarRules.end(),
                     [&](const Manifest::ScalarRule& each) { return matches(each.pattern, scalar); });
    if (rule == profile.scalarRules.end() || rule->recorded)
        results.scalar(path(), scalar, value, *unit == 0 ? Attributes{} : Attributes{{"unit", unit}});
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
