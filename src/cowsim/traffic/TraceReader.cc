#include "cowsim/traffic/TraceReader.h"

#include <stdexcept>

namespace cowsim {

TraceReader::TraceReader(const std::string& file, const std::string& origin, int hostCount, Cycles lastCycle)
    : table(file, origin, {"cycle", "source", "destination", "bytes"}, {"route"}), hosts(hostCount),
      latestAllowed(lastCycle)
{
    // A misspelt route column must not hand routing to the selector.
    for (const std::string& name : table.unknownColumns())
        if (!table.has(Steps) && (name.rfind("rout", 0) == 0 || name == "path"))
            refuse("the column '" + name + "' must be named 'route'");
}

std::optional<TraceRow> TraceReader::next()
{
    if (!table.next())
        return std::nullopt;
    TraceRow row;
    row.cycle = table.wholeNumber(Cycle, latestAllowed);
    row.source = static_cast<int>(table.wholeNumber(Source, hosts - 1));
    row.destination = static_cast<int>(table.wholeNumber(Destination, hosts - 1));
    row.bytes = static_cast<Flits>(table.wholeNumber(Bytes, largestPayload));
    if (row.cycle < latest)
        refuse("the trace is not sorted: cycle " + std::to_string(row.cycle) + " follows " +
               std::to_string(latest));
    latest = row.cycle;
    if (const std::string route = table.cell(Steps); !route.empty()) {
        try {
            row.route = parseRoute(route);
        } catch (const std::invalid_argument& error) {
            refuse(error.what());
        }
    }
    return row;
}

} // namespace cowsim
