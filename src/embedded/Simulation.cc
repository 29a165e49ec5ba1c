#include "embedded/Simulation.h"

#include <sstream>

namespace cowsim::embedded {
namespace {

/// About 150 switches with their hosts fill a megabyte.
constexpr std::size_t mostModulesInCache = 4000;

} // namespace

Simulation::Simulation(const Manifest& itsManifest, ResultWriter& results, ProgressFile itsProgress)
    : manifest(itsManifest), progress(std::move(itsProgress))
{
    const Run shared{manifest, results, *loop, listeners, progress};
    loop->warmup = manifest.warmupPeriod;
    for (const Manifest::Module& entry : manifest.modules)
        modules.emplace_back(shared, entry, entry.parent < 0 ? nullptr : &modules[entry.parent]);
    for (const Manifest::Link& link : manifest.links)
        modules[link.from].connect(link.fromPort, {modules[link.to].component(), link.toPort,
                                                   roundUpToCycles(link.delay, manifest.cycle), link.gbps});
    loop->outgrowsCache = modules.size() > mostModulesInCache;
    for (int stage = 0; stage < stageCount; ++stage) {
        if (static_cast<Stage>(stage) == Stage::Discover)
            progress.write("computing and proving the routes");
        for (const Module& module : modules)
            if (Component* component = module.component())
                component->initialize(static_cast<Stage>(stage));
    }
}

/// The time, and what a graphical front end would show on the network's monitor.
std::string Simulation::describeProgress()
{
    std::ostringstream line;
    line.precision(3);
    line << static_cast<double>(loop->now * manifest.cycle) * 1e-9 << " ms simulated";
    for (const Module* module : modules.front().submodules())
        if (module->component() != nullptr && module->portCount() == 0) {
            loop->caption.clear();
            module->component()->refreshDisplay();
            line << (loop->caption.empty() ? "" : ", ") << loop->caption;
        }
    return line.str();
}

Outcome Simulation::run(std::optional<std::uint64_t> tieSeed)
{
    const Picoseconds limit = manifest.timeLimit.value_or(std::numeric_limits<Picoseconds>::max());
    loop->pulse = [this] {
        if (progress.isDue())
            progress.write(describeProgress());
    };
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
