#include "cowsim/kernel/Registry.h"
#include "cowsim/net/TrafficSource.h"
#include "cowsim/traffic/TraceReader.h"

#include <algorithm>
#include <deque>
#include <stdexcept>

namespace cowsim {

class TraceSource : public TrafficSource {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure)
            file = context().fileParameter("file");
        else if (stage == Stage::Prepare && mapper != nullptr && !loaded)
            loadForAllHosts();
        const auto hasRoute = [](const LocalMessage& message) { return message.route != nullptr; };
        if (stage == Stage::Prepare && loaded && std::all_of(messages.begin(), messages.end(), hasRoute))
            mapper->allRoutesGiven(host);
    }

    const LocalMessage* peek() override { return taken < messages.size() ? &messages[taken] : nullptr; }
    void pop() override { ++taken; }

    Volume createdBy(Cycles now) const override
    {
        Volume created;
        for (const LocalMessage& message : messages) {
            if (message.created > now)
                break;
            ++created.messages;
            created.bytes += message.bytes;
        }
        return created;
    }

    double meanBytes() const override
    {
        const Volume all = createdBy(never);
        return all.messages == 0 ? 0 : static_cast<double>(all.bytes) / static_cast<double>(all.messages);
    }

private:
    void loadForAllHosts()
    {
        constexpr double longestTraceSeconds = 1e6;
        std::vector<TraceSource*> readers(mapper->hostCount());
        for (TraceSource* other : findAll<TraceSource>())
            if (other->file == file) {
                other->loaded = true;
                readers[other->host] = other;
            }
        TraceReader trace(file, context().parameterOrigin("file"), mapper->hostCount(),
                          toCycles(longestTraceSeconds));
        if (!trace.warning().empty())
            context().warn(trace.warning());
        std::int64_t id = 0;
        while (std::optional<TraceRow> row = trace.next()) {
            check(trace, *row);
            TraceSource* sender = readers[row->source];
            if (sender == nullptr)
                trace.refuse("host " + std::to_string(row->source) + " does not read this trace");
            const Route* route = row->route ? &routes.emplace_back(std::move(*row->route)) : nullptr;
            sender->messages.push_back({row->cycle, row->destination, row->bytes, id++, route});
        }
    }

    void check(const TraceReader& trace, const TraceRow& row) const
    {
        const std::vector<int>& active = mapper->activeHosts();
        for (const int end : {row.source, row.destination})
            if (!std::binary_search(active.begin(), active.end(), end))
                trace.refuse("host " + std::to_string(end) + " is cut off from the network");
        try {
            if (row.route)
                mapper->admitRoute(row.source, row.destination, *row.route);
        } catch (const std::invalid_argument& error) {
            trace.refuse(error.what());
        }
    }

    std::string file;
    bool loaded = false;
    std::vector<LocalMessage> messages;
    std::size_t taken = 0;
    std::deque<Route> routes; ///< of all hosts, in the source that read the file
};

COWSIM_MODEL(TraceSource);

} // namespace cowsim
