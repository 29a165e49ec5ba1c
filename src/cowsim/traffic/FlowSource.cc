#include "cowsim/kernel/Registry.h"
#include "cowsim/net/DeliveryListener.h"
#include "cowsim/net/Measured.h"
#include "cowsim/net/TrafficSource.h"
#include "cowsim/traffic/Arrivals.h"
#include "cowsim/traffic/FlowReader.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

namespace cowsim {

/// The messages of one flow that the NIC has not taken yet. A copy goes on to give the same ones.
struct FlowBacklog {
    double time = 0; ///< of the oldest, in cycles
    double meanGap = 0;
    double stop = 0;
    bool paced = false;
    Random stream;
    std::int64_t taken = 0;

    Cycles oldest() const { return time < stop ? static_cast<Cycles>(time) : never; }

    void pop()
    {
        ++taken;
        time += paced ? meanGap : stream.exponential(meanGap);
    }

    std::int64_t createdBy(Cycles now) const
    {
        FlowBacklog ahead = *this;
        while (ahead.oldest() <= now && ahead.taken < countedExactly(taken))
            ahead.pop();
        const double rest = std::min(stop, static_cast<double>(now + 1)) - ahead.time;
        return ahead.taken + (rest > 0 ? static_cast<std::int64_t>(std::ceil(rest / meanGap)) : 0);
    }
};

/// What arrived of one flow since the window opened.
struct FlowTally {
    std::int64_t createdBefore = 0;
    std::int64_t messages = 0;
    Cycles latency = 0;
    Cycles totalLatency = 0;
};

/// Merges this host's flows into one queue, oldest message first, and measures each.
class FlowSource : public TrafficSource, public Measured, public DeliveryListener {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure)
            file = context().fileParameter("file");
        else if (stage == Stage::Prepare && mapper != nullptr && !loaded)
            loadForAllHosts();
    }

    const LocalMessage* peek() override { return due.empty() ? nullptr : &oldest; }

    void pop() override
    {
        const std::size_t place = due.top().second;
        due.pop();
        ++taken;
        flows[place].backlog.pop();
        enqueue(place);
    }

    Volume createdBy(Cycles now) const override
    {
        Volume created;
        for (const Flow& flow : flows) {
            const std::int64_t messages = flow.backlog.createdBy(now);
            created.messages += messages;
            created.bytes += messages * flow.bytes;
        }
        return created;
    }

    double meanBytes() const override
    {
        double bytes = 0;
        double messages = 0;
        for (const Flow& flow : flows) {
            bytes += flow.bytes / flow.backlog.meanGap;
            messages += 1 / flow.backlog.meanGap;
        }
        return flows.empty() ? 0 : bytes / messages;
    }

    bool isEndless() const override { return endless; }

    void openWindow(Cycles now) override
    {
        windowStart = now;
        for (Flow& flow : flows)
            flow.tally = {flow.backlog.createdBy(now)};
    }

    void closeWindow(Cycles now) override
    {
        for (const Flow& flow : flows)
            record(flow, now);
        if (!readers.empty())
            warnOfFlowsCutShort(now);
    }

    void ownPacketDelivered(Cycles now, const Packet& packet) override
    {
        const auto isBefore = [](const Flow& flow, std::uint32_t number) { return flow.number < number; };
        Flow& flow = *std::lower_bound(flows.begin(), flows.end(), packet.flow, isBefore);
        ++flow.delivered;
        flow.lastDelivery = now;
        ++flow.tally.messages;
        flow.tally.latency += now - packet.injected;
        flow.tally.totalLatency += now - packet.created;
    }

private:
    struct Flow {
        std::uint32_t number; ///< of its row, from 0
        int destination;
        Flits bytes;
        Cycles start;
        Cycles stop;
        FlowBacklog backlog;
        FlowTally tally{};
        std::int64_t delivered = 0;
        Cycles lastDelivery = 0;
    };

    void loadForAllHosts()
    {
        readers.resize(mapper->hostCount());
        for (FlowSource* other : findAll<FlowSource>())
            if (other->file == file) {
                other->loaded = true;
                readers[other->host] = other;
            }
        FlowReader table(file, context().parameterOrigin("file"), mapper->hostCount());
        if (!table.warning().empty())
            context().warn(table.warning());
        const std::vector<int>& active = mapper->activeHosts();
        std::uint32_t number = 0;
        while (const std::optional<FlowRow> row = table.next()) {
            for (const int end : {row->source, row->destination})
                if (!std::binary_search(active.begin(), active.end(), end))
                    table.refuse("host " + std::to_string(end) + " is cut off from the network");
            if (readers[row->source] == nullptr)
                table.refuse("host " + std::to_string(row->source) + " does not read this table");
            readers[row->source]->addFlow(number++, *row);
        }
        if (number == 0)
            table.refuse("the table has no flows");
    }

    void addFlow(std::uint32_t number, const FlowRow& row)
    {
        const Cycles start = toCycles(row.start);
        const Cycles stop = row.stop ? toCycles(*row.stop) : never;
        FlowBacklog backlog{static_cast<double>(start), row.bytes / (row.rate * toSeconds(1e9)),
                            static_cast<double>(std::min(stop, toCycles(longestRunSeconds))),
                            context().boolParameter("paced"),
                            Random(mixKey(randomStream("flows").bits(), flows.size()))};
        if (!backlog.paced)
            backlog.time += backlog.stream.exponential(backlog.meanGap);
        endless = endless && start == 0 && stop == never;
        flows.push_back({number, row.destination, row.bytes, start, stop, backlog});
        enqueue(flows.size() - 1);
    }

    void enqueue(std::size_t place)
    {
        if (const Cycles created = flows[place].backlog.oldest(); created != never)
            due.emplace(created, place);
        if (due.empty())
            return;
        const Flow& flow = flows[due.top().second];
        oldest = {due.top().first, flow.destination, flow.bytes, taken * mapper->hostCount() + host};
        oldest.flow = flow.number;
    }

    void record(const Flow& flow, Cycles now) const
    {
        const FlowTally& tally = flow.tally;
        const std::int64_t created = flow.backlog.createdBy(now);
        const Cycles begin = std::max(flow.start, windowStart + 1);
        const bool allSent = flow.stop != never && flow.backlog.oldest() == never;
        const Cycles offering = (allSent ? flow.stop : std::min(flow.stop, now + 1)) - begin;
        // A flow that has fallen behind goes on arriving after its stop.
        const Cycles arriving = (flow.delivered < created ? now : flow.lastDelivery) + 1 - begin;
        const double cycleNs = toSeconds(1e9);
        const auto ratio = [](double amount, std::int64_t base) {
            return base > 0 ? amount / static_cast<double>(base) : std::nan("");
        };
        const auto rate = [&](std::int64_t messages, Cycles span) {
            return ratio(static_cast<double>(messages * flow.bytes) / cycleNs, span);
        };
        const auto mean = [&](Cycles sum) {
            return ratio(static_cast<double>(sum) * cycleNs, tally.messages);
        };
        const std::string index = '[' + std::to_string(flow.number) + ']';
        context().recordScalar("flowDestination" + index, flow.destination, "");
        context().recordScalar("flowOffered" + index, rate(created - tally.createdBefore, offering),
                               "flits/ns");
        context().recordScalar("flowThroughput" + index, rate(tally.messages, std::max(offering, arriving)),
                               "flits/ns");
        context().recordScalar("flowMessages" + index, static_cast<double>(tally.messages), "");
        context().recordScalar("flowLatency" + index, mean(tally.latency), "ns");
        context().recordScalar("flowTotalLatency" + index, mean(tally.totalLatency), "ns");
    }

    void warnOfFlowsCutShort(Cycles now) const
    {
        std::int64_t early = 0;
        std::int64_t late = 0;
        for (const FlowSource* reader : readers)
            for (std::size_t place = 0; reader != nullptr && place < reader->flows.size(); ++place) {
                const Flow& flow = reader->flows[place];
                early += flow.stop <= windowStart ? 1 : 0;
                late += flow.start > now || (flow.stop != never && flow.backlog.oldest() != never) ? 1 : 0;
            }
        if (early > 0)
            context().warn(file + ": " + std::to_string(early) +
                           " of its flows stopped within the warm-up, so they were not measured");
        if (late > 0)
            context().warn(file + ": the run ended before " + std::to_string(late) +
                           " of its flows had started or finished; give it more messages or time");
    }

    using Due = std::pair<Cycles, std::size_t>;

    std::string file;
    bool loaded = false;
    bool endless = true;
    std::vector<Flow> flows;
    std::priority_queue<Due, std::vector<Due>, std::greater<>> due;
    LocalMessage oldest;
    std::int64_t taken = 0;
    Cycles windowStart = 0;
    std::vector<FlowSource*> readers; ///< by host, in the source that read the file
};

COWSIM_MODEL(FlowSource);

} // namespace cowsim
