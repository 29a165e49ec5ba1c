#pragma once

#include "embedded/Module.h"
#include "embedded/ProgressFile.h"

#include <deque>
#include <memory>
#include <optional>

namespace cowsim::embedded {

/// One run of a manifest.
class Simulation {
public:
    /// Builds and initializes the network.
    Simulation(const Manifest& itsManifest, ResultWriter& results, ProgressFile itsProgress = ProgressFile());

    /// Runs to the end and records the results. A `tieSeed` shuffles simultaneous events.
    Outcome run(std::optional<std::uint64_t> tieSeed);
    /// What the component that ended the run had to say.
    const std::string& report() const { return loop->report; }

private:
    std::string describeProgress();

    const Manifest& manifest;
    ProgressFile progress;
    std::unique_ptr<EventLoop> loop = std::make_unique<EventLoop>();
    std::vector<Recorder*> listeners;
    std::deque<Module> modules;
};

} // namespace cowsim::embedded
