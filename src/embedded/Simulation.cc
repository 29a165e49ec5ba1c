#include "embedded/Simulation.h"

namespace cowsim::embedded {

Simulation::Simulation(const Manifest& itsManifest, ResultWriter& results) : manifest(itsManifest)
{
    const Run shared{manifest, results, *loop, listeners};
    loop->warmup = manifest.warmupPeriod;
    for (const Manifest::Module& entry : manifest.modules)
        modules.emplace_back(shared, entry, entry.parent < 0 ? nullptr : &modules[entry.parent]);
    for (const Manifest::Link& link : manifest.links)
        modules[link.from].connect(link.fromPort, {modules[link.to].component(), link.toPort,
                                                   roundUpToCycles(link.delay, manifest.cycle), link.gbps});
    for (int stage = 0; stage < stageCount; ++stage)
        for (const Module& module : modules)
            if (Component* component = module.component())
                component->initialize(static_cast<Stage>(stage));
}

Outcome Simulation::run(std::optional<std::uint64_t> tieSeed)
{
    const Picoseconds limit = manifest.timeLimit.value_or(std::numeric_limits<Picoseconds>::max());
    const bool ranOut =
        loop->run(limit / manifest.cycle, tieSeed ? std::optional(Random(*tieSeed)) : std::nullopt);
    // As under OMNeT++, the clock goes on to the limit even if nothing is left to happen.
    if (ranOut && manifest.timeLimit) {
        loop->now = limit / manifest.cycle;
        loop->pastNow = limit % manifest.cycle;
    }
    for (const Module& module : modules)
        if (Component* component = module.component())
            component->finish();
    for (const Module& module : modules)
        module.writeResults(loop->now * manifest.cycle + loop->pastNow);
    return loop->outcome;
}

} // namespace cowsim::embedded
