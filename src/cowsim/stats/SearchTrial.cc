#include "cowsim/kernel/Registry.h"
#include "cowsim/net/Timetabled.h"
#include "cowsim/stats/SaturationSearch.h"

#include <algorithm>
#include <optional>
#include <set>

namespace cowsim {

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

COWSIM_MODEL(SearchTrial);

} // namespace cowsim
