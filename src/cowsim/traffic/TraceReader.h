#pragma once

#include "cowsim/io/TextFile.h"
#include "cowsim/net/Packet.h"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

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
    /// Throws an InputError that names the row just read.
    [[noreturn]] void refuse(const std::string& cause) const { lines.refuse(cause); }

private:
    void readHeader();
    bool takeAsHeader(const std::string& line);
    std::optional<std::size_t> column(const char* name) const;
    std::int64_t number(const std::vector<std::string>& cells, std::size_t place, std::int64_t most) const;

    LineReader lines;
    int hosts;
    Cycles latestAllowed;
    Cycles latest = 0;
    char separator = ',';
    std::vector<std::string> names;
    std::vector<std::size_t> numberColumns;
    std::optional<std::size_t> routeColumn;
};

} // namespace cowsim
