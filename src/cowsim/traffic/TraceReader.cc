#include "cowsim/traffic/TraceReader.h"

#include "cowsim/kernel/InputError.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace cowsim {
namespace {

constexpr std::array<const char*, 4> requiredColumns{"cycle", "source", "destination", "bytes"};
constexpr int mostTitleLines = 20;

} // namespace

TraceReader::TraceReader(const std::string& file, const std::string& origin, int hostCount, Cycles lastCycle)
    : lines(file, origin), hosts(hostCount), latestAllowed(lastCycle)
{
    readHeader();
}

void TraceReader::readHeader()
{
    std::string line;
    for (int titles = 0; titles <= mostTitleLines && lines.next(line);) {
        if (isBlankRow(line))
            continue;
        if (takeAsHeader(line))
            return;
        const std::vector<std::string_view> words = splitWords(line, " \t,;\"");
        if (words.size() >= requiredColumns.size() && parseInteger(words[0]) && parseInteger(words[1]))
            break;
        ++titles;
    }
    refuse("expected the header cycle,source,destination,bytes (and route, if any) before the first row");
}

bool TraceReader::takeAsHeader(const std::string& line)
{
    for (const char candidate : {',', ';', '\t', '|'}) {
        names = splitCells(lowerCase(line), candidate);
        numberColumns.clear();
        for (const char* name : requiredColumns)
            if (const auto place = column(name))
                numberColumns.push_back(*place);
        if (numberColumns.size() < requiredColumns.size())
            continue;
        separator = candidate;
        routeColumn = column("route");
        // Other columns are ignored, but a misspelt route column must not hand routing to the selector.
        for (const std::string& name : names)
            if (!routeColumn && (name.rfind("rout", 0) == 0 || name == "path"))
                refuse("the column '" + name + "' must be named 'route'");
        return true;
    }
    return false;
}

std::optional<std::size_t> TraceReader::column(const char* name) const
{
    if (std::count(names.begin(), names.end(), name) > 1)
        refuse(std::string("there are two columns named '") + name + "'");
    const auto found = std::find(names.begin(), names.end(), name);
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

std::int64_t TraceReader::number(const std::vector<std::string>& cells, std::size_t place,
                                 std::int64_t most) const
{
    if (place >= cells.size() || cells[place].empty())
        refuse("the " + names[place] + " is missing");
    const auto value = parseIntegerCell(cells[place]);
    if (!value || *value < 0 || *value > most)
        refuse("the " + names[place] + " is '" + cells[place] +
               "', but must be a plain whole number from 0 to " + std::to_string(most));
    return *value;
}

std::optional<TraceRow> TraceReader::next()
{
    std::string line;
    do {
        if (!lines.next(line))
            return std::nullopt;
    } while (isBlankRow(line));

    const std::vector<std::string> cells = splitCells(line, separator);
    for (std::size_t place = names.size(); place < cells.size(); ++place)
        if (!cells[place].empty())
            refuse("the row has more cells than the header's " + std::to_string(names.size()));
    TraceRow row;
    row.cycle = number(cells, numberColumns[0], latestAllowed);
    row.source = static_cast<int>(number(cells, numberColumns[1], hosts - 1));
    row.destination = static_cast<int>(number(cells, numberColumns[2], hosts - 1));
    row.bytes = static_cast<Flits>(number(cells, numberColumns[3], largestPayload));
    if (row.cycle < latest)
        refuse("the trace is not sorted: cycle " + std::to_string(row.cycle) + " follows " +
               std::to_string(latest));
    latest = row.cycle;
    if (routeColumn && *routeColumn < cells.size() && !cells[*routeColumn].empty()) {
        try {
            row.route = parseRoute(cells[*routeColumn]);
        } catch (const std::invalid_argument& error) {
            refuse(error.what());
        }
    }
    return row;
}

} // namespace cowsim
