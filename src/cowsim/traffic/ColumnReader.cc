#include "cowsim/traffic/ColumnReader.h"

#include <algorithm>
#include <utility>

namespace cowsim {
namespace {

constexpr int mostTitleLines = 20;

std::string joinedNames(const std::vector<std::string>& names, std::size_t first, std::size_t end,
                        const char* between)
{
    std::string text;
    for (std::size_t place = first; place < end; ++place)
        text += (place == first ? "" : between) + names[place];
    return text;
}

} // namespace

ColumnReader::ColumnReader(const std::string& file, const std::string& origin,
                           std::vector<std::string> required, const std::vector<std::string>& optional)
    : lines(file, origin), wanted(std::move(required)), requiredCount(wanted.size())
{
    wanted.insert(wanted.end(), optional.begin(), optional.end());
    readHeader();
    for (const std::string& name : wanted)
        if (std::count(names.begin(), names.end(), name) > 1)
            refuse("there are two columns named '" + name + "'");
    for (const std::string& name : names)
        if (!name.empty() && std::find(wanted.begin(), wanted.end(), name) == wanted.end())
            unknown.push_back(name);
    if (!unknown.empty())
        unknownWarning = file + ':' + std::to_string(lines.lineNumber()) + ": ignored the unknown column '" +
                         joinedNames(unknown, 0, unknown.size(), "', '") + "'; the columns are " +
                         joinedNames(wanted, 0, wanted.size(), ", ");
}

void ColumnReader::readHeader()
{
    std::string line;
    for (int titles = 0; titles <= mostTitleLines && lines.next(line);) {
        if (isBlankRow(line))
            continue;
        if (takeAsHeader(line))
            return;
        const std::vector<std::string_view> words = splitWords(line, " \t,;\"");
        if (words.size() >= requiredCount && parseInteger(words[0]) && parseInteger(words[1]))
            break;
        ++titles;
    }
    refuse("expected the header " + joinedNames(wanted, 0, requiredCount, ",") + " (and " +
           joinedNames(wanted, requiredCount, wanted.size(), ",") + ", if any) before the first row");
}

bool ColumnReader::takeAsHeader(const std::string& line)
{
    for (const char candidate : {',', ';', '\t', '|'}) {
        separator = candidate;
        names = splitCells(lowerCase(line), separator);
        places.clear();
        std::size_t found = 0;
        for (const std::string& name : wanted) {
            places.push_back(std::find(names.begin(), names.end(), name) - names.begin());
            found += places.size() <= requiredCount && places.back() < names.size() ? 1 : 0;
        }
        if (found == requiredCount)
            return true;
    }
    return false;
}

bool ColumnReader::next()
{
    std::string line;
    do {
        if (!lines.next(line))
            return false;
    } while (isBlankRow(line));
    cells = splitCells(line, separator);
    for (std::size_t place = names.size(); place < cells.size(); ++place)
        if (!cells[place].empty())
            refuse("the row has more cells than the header's " + std::to_string(names.size()));
    return true;
}

std::string ColumnReader::cell(std::size_t column) const
{
    return places[column] < cells.size() ? cells[places[column]] : "";
}

std::string ColumnReader::filledCell(std::size_t column) const
{
    std::string text = cell(column);
    if (text.empty())
        refuse("the " + wanted[column] + " is missing");
    return text;
}

std::int64_t ColumnReader::wholeNumber(std::size_t column, std::int64_t most) const
{
    const std::string text = filledCell(column);
    const auto value = parseIntegerCell(text);
    if (!value || *value < 0 || *value > most)
        refuse("the " + wanted[column] + " is '" + text + "', but must be a plain whole number from 0 to " +
               std::to_string(most));
    return *value;
}

} // namespace cowsim
