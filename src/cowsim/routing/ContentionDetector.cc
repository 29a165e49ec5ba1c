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
    const double sample = static_cast<double>(injectionDelay) / length;
    const double weight = sample > coefficient ? riseWeight : fallWeight;
    coefficient = weight * coefficient + (1 - weight) * sample;
    congested = congested ? coefficient >= offThreshold : coefficient > onThreshold;
    if (measuring) {
        emit(coefficientSignal, coefficient);
        emit(congestedSignal, congested ? 1 : 0);
    }
}

void ContentionDetector::restart()
{
    coefficient = 1;
    congested = false;
}

} // namespace cowsim
