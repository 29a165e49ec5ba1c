#include "cowsim/routing/ContentionDetector.h"

#include "cowsim/kernel/Registry.h"

#include <limits>
#include <string>

namespace cowsim {

COWSIM_MODEL(ContentionDetector);

void ContentionDetector::initialize(Stage stage)
{
    if (stage != Stage::Configure)
        return;
    riseWeight = doubleParameter("riseWeight", 0, 1);
    fallWeight = doubleParameter("fallWeight", 0, 1);
    onThreshold = doubleParameter("onThreshold", 0, std::numeric_limits<double>::infinity());
    offThreshold = doubleParameter("offThreshold", 0, onThreshold);
    coefficientSignal = context().signal("coefficient");
    congestedSignal = context().signal("congested");
    context().watch("coefficient", [this] { return std::to_string(coefficient); });
    context().watch("congested", [this] { return std::string(congested ? "true" : "false"); });
}

void ContentionDetector::packetSent(Cycles injectionDelay, Flits length)
{
    coefficient = smoothed(static_cast<double>(injectionDelay) / length);
    // Between the two thresholds the verdict stands.
    if (coefficient > onThreshold)
        congested = true;
    else if (coefficient < offThreshold)
        congested = false;
    if (measuring) {
        emit(coefficientSignal, coefficient);
        emit(congestedSignal, congested ? 1 : 0);
    }
}

double ContentionDetector::smoothed(double slowdown) const
{
    const double memory = slowdown <= coefficient ? fallWeight : riseWeight;
    return (1 - memory) * slowdown + memory * coefficient;
}

void ContentionDetector::restart()
{
    coefficient = 1;
    congested = false;
}

} // namespace cowsim
