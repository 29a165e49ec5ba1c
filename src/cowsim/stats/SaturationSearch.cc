#include "cowsim/stats/SaturationSearch.h"

#include "cowsim/kernel/Registry.h"

#include <cmath>

namespace cowsim {

COWSIM_MODEL(SaturationSearch);

void SaturationSearch::initialize(Stage stage)
{
    if (stage == Stage::Configure)
        configureSearch();
    else if (stage == Stage::Prepare) {
        sources = findAll<SteerableSource>();
        if (sources.size() != nics.size())
            throw InputError(context().path(), "a saturation search needs a SyntheticSource in every host");
        if (context().boolParameter("searchBaseline")) {
            baseline = &find<BaselineRouter>("<root>", "a mapper that offers UD routes");
            baseline->prepareBaseline();
        }
    } else if (stage == Stage::Verify)
        haltSources();
    Monitor::initialize(stage);
}

void SaturationSearch::finish()
{
    const double unknown = std::numeric_limits<double>::quiet_NaN();
    context().recordScalar("saturation", found ? accepted : unknown, loadUnit);
    context().recordScalar("saturationAbove", found ? refused : unknown, loadUnit);
    context().recordScalar("pointLoad", load, loadUnit);
    context().recordScalar("trials", trials, "");
    Monitor::finish();
}

void SaturationSearch::pointEnded(Cycles now)
{
    if (found) {
        Monitor::pointEnded(now);
        return;
    }
    takeVerdict(pointAccepted());
    haltSources();
}

void SaturationSearch::networkEmpty(Cycles now)
{
    for (SwitchNode* node : switches)
        node->restart();
    for (Endpoint* nic : nics)
        nic->restart(found ? nullptr : baseline);
    for (SteerableSource* source : sources)
        source->restart(now + 1, load);
    beginPoint(now, messagesParameter(found ? "pointMessages" : "messages"), found);
}

void SaturationSearch::configureSearch()
{
    resolution = doubleParameter("resolution", 1e-4, 1);
    load = doubleParameter("firstLoad", lowestLoad, SteerableSource::highestLoad);
    pointShare = doubleParameter("pointShare", 1e-3, 10);
    seeksSteadyState = pointShare < 1;
    for (const char* name : {"messages", "pointMessages"})
        if (messagesParameter(name) == 0)
            refuse(name, "must be at least 1 in a search");
    for (const char* name : {"deliveryFile", "recordFile", "pairFile"})
        if (!context().stringParameter(name).empty())
            refuse(name, "cannot be written in a search; measure one point with Monitor");
    for (const char verdict : context().stringParameter("verdicts")) {
        if (verdict != 'A' && verdict != 'R')
            refuse("verdicts", "must have only the letters A, for accepted, and R, for refused");
        if (found)
            refuse("verdicts", "has more than the search's " + std::to_string(trials) + " trials");
        takeVerdict(verdict == 'A');
    }
}

void SaturationSearch::haltSources() const
{
    for (SteerableSource* source : sources)
        source->halt();
}

void SaturationSearch::takeVerdict(bool wasAccepted)
{
    ++trials;
    (wasAccepted ? accepted : refused) = load;
    if (std::isinf(refused))
        load = 2 * accepted;
    else
        load = accepted == 0 ? refused / 2 : std::sqrt(accepted * refused);
    found =
        refused <= accepted * (1 + resolution) || load < lowestLoad || load > SteerableSource::highestLoad;
    if (found)
        load = pointShare * accepted;
}

} // namespace cowsim
