#pragma once

#include "cowsim/net/Packet.h"
#include "cowsim/traffic/ColumnReader.h"

#include <optional>
#include <string>

namespace cowsim {

struct TraceRow {
    Cycles cycle = 0;
    int source = 0;
    int destination = 0;
    Flits bytes = 0;
    std::optional<Route> route;
};

/// Reads a CSV trace: a header that names the columns in any order, then rows in order of cycle.
class TraceReader {
public:
    /// `origin` says where the file was named. Cycles past `lastCycle` are refused.
    TraceReader(const std::string& file, const std::string& origin, int hostCount, Cycles lastCycle);

    std::optional<TraceRow> next();
    /// Of columns that are ignored; empty if there are none.
    const std::string& warning() const { return table.warning(); }
    /// Throws an InputError that names the row just read.
    [[noreturn]] void refuse(const std::string& cause) const { table.refuse(cause); }

private:
    enum Column : std::uint8_t { Cycle, Source, Destination, Bytes, Steps };

    ColumnReader table;
    int hosts;
    Cycles latestAllowed;
    Cycles latest = 0;
};

} // namespace cowsim
