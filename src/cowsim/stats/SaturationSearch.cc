#include "cowsim/kernel/Registry.h"
#include "cowsim/net/SteerableSource.h"
#include "cowsim/stats/Monitor.h"

#include <cmath>
#include <limits>

namespace cowsim {

/// Doubles or halves the load until saturation is bracketed, bisects, then measures one last point.
class SaturationSearch : public Monitor {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure)
            configureSearch();
        else if (stage == Stage::Prepare) {
            sources = findAll<SteerableSource>();
            if (sources.size() != nics.size())
                throw InputError(context().path(),
                                 "a saturation search needs a SyntheticSource in every host");
            if (context().boolParameter("searchBaseline")) {
                baseline = &find<BaselineRouter>("<root>", "a mapper that offers UD routes");
                baseline->prepareBaseline();
            }
        } else if (stage == Stage::Verify)
            haltSources();
        Monitor::initialize(stage);
    }

    void finish() override
    {
        const double unknown = std::numeric_limits<double>::quiet_NaN();
        context().recordScalar("saturation", found ? accepted : unknown, loadUnit);
        context().recordScalar("saturationAbove", found ? refused : unknown, loadUnit);
        context().recordScalar("pointLoad", load, loadUnit);
        context().recordScalar("trials", trials, "");
        Monitor::finish();
    }

protected:
    /// The first trial starts like the others, once every NIC is running.
    void beginRun() override { awaitEmptyNetwork(); }

    void pointEnded(Cycles now) override
    {
        if (found) {
            Monitor::pointEnded(now);
            return;
        }
        ++trials;
        (pointAccepted() ? accepted : refused) = load;
        chooseNextLoad();
        haltSources();
    }

    void networkEmpty(Cycles now) override
    {
        for (SwitchNode* node : switches)
            node->restart();
        for (Endpoint* nic : nics)
            nic->restart(found ? nullptr : baseline);
        for (SteerableSource* source : sources)
            source->restart(now + 1, load);
        beginPoint(now, messagesParameter(found ? "pointMessages" : "messages"), found);
    }

private:
    static constexpr double lowestLoad = 1e-7;
    static constexpr const char* loadUnit = "flits/ns/host";

    void configureSearch()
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
    }

    void haltSources() const
    {
        for (SteerableSource* source : sources)
            source->halt();
    }

    void chooseNextLoad()
    {
        if (std::isinf(refused))
            load = 2 * accepted;
        else
            load = accepted == 0 ? refused / 2 : std::sqrt(accepted * refused);
        found = refused <= accepted * (1 + resolution) || load < lowestLoad ||
                load > SteerableSource::highestLoad;
        if (found)
            load = pointShare * accepted;
    }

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

COWSIM_MODEL(SaturationSearch);

} // namespace cowsim
