#pragma once

#include "cowsim/net/SteerableSource.h"
#include "cowsim/stats/Monitor.h"

#include <limits>
#include <vector>

namespace cowsim {

/// Doubles or halves the load until saturation is bracketed, bisects, then measures one last point.
class SaturationSearch : public Monitor {
public:
    void initialize(Stage stage) override;
    void finish() override;

protected:
    /// The first trial starts like the others, once every NIC is running.
    void beginRun() override { awaitEmptyNetwork(); }

    void pointEnded(Cycles now) override;
    void networkEmpty(Cycles now) override;

    bool hasFound() const { return found; }
    int trialCount() const { return trials; }

private:
    static constexpr double lowestLoad = 1e-7;
    static constexpr const char* loadUnit = "flits/ns/host";

    void configureSearch();
    void haltSources() const;
    void takeVerdict(bool wasAccepted);

    std::vector<SteerableSource*> sources;
    BaselineRouter* baseline = nullptr;
    double resolution = 0;
    double pointShare = 0;
    double load = 0;
    double accepted = 0;
    double refused = std::numeric_limits<double>::infinity();
    int trials = 0;
    bool found = false;
};

} // namespace cowsim
