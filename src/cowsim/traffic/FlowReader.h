#pragma once

#include "cowsim/net/Packet.h"
#include "cowsim/traffic/ColumnReader.h"

#include <optional>
#include <string>

namespace cowsim {

struct FlowRow {
    int source = 0;
    int destination = 0;
    double rate = 0; ///< payload flits/ns
    Flits bytes = 0;
    double start = 0; ///< seconds
    std::optional<double> stop;
};

/// Reads a CSV table of flows: source, destination, rate, size and, optionally, start and stop.
class FlowReader {
public:
    /// `origin` says where the file was named.
    FlowReader(const std::string& file, const std::string& origin, int hostCount);

    std::optional<FlowRow> next();
    /// Of columns that are ignored; empty if there are none.
    const std::string& warning() const { return table.warning(); }
    /// Throws an InputError that names the row just read.
    [[noreturn]] void refuse(const std::string& cause) const { table.refuse(cause); }

private:
    enum Column : std::uint8_t { Source, Destination, Rate, Size, Start, Stop };

    double readRate() const;
    Flits readSize() const;
    std::optional<double> readTime(Column column, const std::string& name) const;

    ColumnReader table;
    int hosts;
};

} // namespace cowsim
