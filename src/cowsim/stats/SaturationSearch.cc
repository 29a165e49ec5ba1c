#include "cowsim/kernel/Registry.h"
#include "cowsim/net/SteerableSource.h"
#include "cowsim/net/Timetabled.h"
#include "cowsim/stats/Monitor.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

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
        takeVerdict(pointAccepted());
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

    bool hasFound() const { return found; }
    int trialCount() const { return trials; }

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
        for (const char verdict : context().stringParameter("verdicts")) {
            if (verdict != 'A' && verdict != 'R')
                refuse("verdicts", "must have only the letters A, for accepted, and R, for refused");
            if (found)
                refuse("verdicts", "has more than the search's " + std::to_string(trials) + " trials");
            takeVerdict(verdict == 'A');
        }
    }

    void haltSources() const
    {
        for (SteerableSource* source : sources)
            source->halt();
    }

    void takeVerdict(bool wasAccepted)
    {
        ++trials;
        (wasAccepted ? accepted : refused) = load;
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

/// Makes only the trial that follows `verdicts`, so that several of one search can run side by side.
class SearchTrial : public SaturationSearch {
public:
    void initialize(Stage stage) override
    {
        SaturationSearch::initialize(stage);
        if (stage == Stage::Configure && hasFound())
            refuse("verdicts", "ends the search, so no trial is left");
    }

    void packetInjected(Cycles now, const Packet& packet) override
    {
        mostPackets = std::max(mostPackets, ++packets);
        SaturationSearch::packetInjected(now, packet);
    }

    void packetDelivered(Cycles now, const Packet& packet) override
    {
        --packets;
        longestWay = std::max(longestWay, packet.wireCycles);
        SaturationSearch::packetDelivered(now, packet);
    }

    void packetDropped(Cycles now, const Packet& packet) override
    {
        --packets;
        SaturationSearch::packetDropped(now, packet);
    }

    void finish() override
    {
        if (!drained)
            return;
        context().recordScalar("trialAccepted", verdict.value_or(false) ? 1 : 0, "");
        context().recordScalar("trials", trialCount(), "");
        context().recordScalar("lastTrial", hasFound() ? 1 : 0, "");
        context().recordScalar("standsAlone", standsAlone() ? 1 : 0, "");
    }

protected:
    void pointEnded(Cycles now) override
    {
        verdict = pointAccepted();
        SaturationSearch::pointEnded(now);
    }

    /// As in a whole search the network must empty, which it does not after a deadlock.
    void networkEmpty(Cycles now) override
    {
        drained = verdict.has_value();
        if (drained)
            context().endRun(Outcome::Done, "");
        else
            SaturationSearch::networkEmpty(now);
    }

private:
    /// Whether nothing that earlier trials leave behind could have reached this one. They leave the clock,
    /// credits and GOs on the cables, and the monitor's knowledge of the longest way through the network.
    bool standsAlone() const { return !clockMatters() && cablesAreEqual() && waysAreShort(); }

    bool clockMatters() const
    {
        const std::vector<Timetabled*> parts = findAll<Timetabled>();
        return context().timeLimit() != never ||
               std::any_of(parts.begin(), parts.end(), [](auto* part) { return part->hasTimedEvents(); });
    }

    /// Then what the last packets have sent back arrives before any new packet can need it.
    bool cablesAreEqual() const
    {
        std::set<Cycles> delays;
        for (const SwitchNode* node : switches)
            for (int port = 0; port < node->context().portCount(); ++port)
                if (const Link link = node->context().link(port); link.peer != nullptr)
                    delays.insert(link.delay);
        return delays.size() <= 1;
    }

    /// The warm-up lasts for four of the longest way at least, and what hosts send in that time is no
    /// backlog.
    bool waysAreShort() const
    {
        // Another trial may have seen a longer way.
        const double span = 2 * 4 * static_cast<double>(longestWay);
        const double overhead = context().doubleParameter("warmupOverhead");
        double slowestMessage = 0;
        double sentInSpan = 0;
        for (const Endpoint* nic : nics)
            if (const double cyclesPerByte = nic->cyclesPerByte(); cyclesPerByte > 0) {
                const double bytes = nic->trafficSource().meanBytes();
                slowestMessage = std::max(slowestMessage, (bytes + overhead) * cyclesPerByte);
                sentInSpan += span / (std::max(bytes, 1.0) * cyclesPerByte);
            }
        const double warmup = context().doubleParameter("warmupFactor") * slowestMessage;
        const double backlog =
            context().doubleParameter("backlogLimit") * static_cast<double>(nics.size()) / 2;
        return (warmup == 0 || span < warmup) &&
               (backlog == 0 || std::min(sentInSpan, static_cast<double>(mostPackets)) < backlog);
    }

    std::optional<bool> verdict;
    bool drained = false;
    std::int64_t packets = 0; ///< in the network
    std::int64_t mostPackets = 0;
    Cycles longestWay = 0;
};

COWSIM_MODEL(SaturationSearch);
COWSIM_MODEL(SearchTrial);

} // namespace cowsim
