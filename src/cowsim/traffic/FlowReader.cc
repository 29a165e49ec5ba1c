#include "cowsim/traffic/FlowReader.h"

#include "cowsim/net/SteerableSource.h"
#include "cowsim/traffic/Arrivals.h"

#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <utility>

namespace cowsim {
namespace {

using UnitSizes = std::initializer_list<std::pair<const char*, double>>;

/// NaN unless the text is a number and one of the units.
double amountIn(const std::string& text, UnitSizes units)
{
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    const auto digits = static_cast<std::size_t>(end - text.c_str());
    const std::string unit = lowerCase(trim(std::string_view(text).substr(digits)));
    for (const auto& [name, size] : units)
        if (digits > 0 && unit == name)
            return number * size;
    return std::nan("");
}

} // namespace

FlowReader::FlowReader(const std::string& file, const std::string& origin, int hostCount)
    : table(file, origin, {"source", "destination", "rate", "size"}, {"start", "stop"}), hosts(hostCount)
{
}

double FlowReader::readRate() const
{
    const std::string text = table.filledCell(Rate);
    const double rate = amountIn(
        text, {{"", 1}, {"bps", 1e-9 / 8}, {"kbps", 1e-6 / 8}, {"mbps", 1e-3 / 8}, {"gbps", 1.0 / 8}});
    if (text.find("Bps") != std::string::npos)
        refuse("the rate '" + text + "' could be in bytes or in bits; write Gbps or Mbps, for bits");
    if (rate > 0 && rate <= SteerableSource::highestLoad)
        return rate;
    refuse("the rate is '" + text + "', but must be above 0 and at most " +
           std::to_string(std::lround(SteerableSource::highestLoad)) +
           " flits/ns; write it as 0.01 (flits/ns), 80Mbps or 10Gbps");
}

Flits FlowReader::readSize() const
{
    const std::string text = table.filledCell(Size);
    const std::optional<std::int64_t> plain = parseIntegerCell(text);
    const double bytes = plain
                             ? static_cast<double>(*plain)
                             : amountIn(text, {{"b", 1}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}});
    if (bytes >= 1 && bytes <= largestPayload && bytes == std::floor(bytes))
        return static_cast<Flits>(bytes);
    refuse("the size is '" + text +
           "', but must be a whole number of bytes from 1 to 1GiB, such as 512 or 4KiB");
}

std::optional<double> FlowReader::readTime(Column column, const std::string& name) const
{
    const std::string text = table.cell(column);
    if (text.empty())
        return std::nullopt;
    const double seconds = amountIn(text, {{"", 1}}) == 0
                               ? 0
                               : amountIn(text, {{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}});
    if (seconds >= 0 && seconds <= longestRunSeconds)
        return seconds;
    refuse("the " + name + " is '" + text +
           "', but must be from 0 to 1000000s, with the unit s, ms, us or ns");
}

std::optional<FlowRow> FlowReader::next()
{
    if (!table.next())
        return std::nullopt;
    const FlowRow row{static_cast<int>(table.wholeNumber(Source, hosts - 1)),
                      static_cast<int>(table.wholeNumber(Destination, hosts - 1)),
                      readRate(),
                      readSize(),
                      readTime(Start, "start").value_or(0),
                      readTime(Stop, "stop")};
    if (row.source == row.destination)
        refuse("host " + std::to_string(row.source) + " cannot send a flow to itself");
    if (row.stop && *row.stop <= row.start)
        refuse("the stop must be after the start; leave it empty for a flow without end");
    return row;
}

} // namespace cowsim
