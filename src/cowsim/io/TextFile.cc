#include "cowsim/io/TextFile.h"

#include "cowsim/kernel/InputError.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>

namespace cowsim {

LineReader::LineReader(std::string file, const std::string& origin)
    : name(std::move(file)), stream(name, std::ios::binary)
{
    if (!stream)
        throw InputError(origin, "cannot read " + name + ": " + std::strerror(errno));
    if (std::filesystem::is_directory(name))
        throw InputError(origin, name + " is a folder, not a file");
}

bool LineReader::next(std::string& line)
{
    constexpr int end = std::char_traits<char>::eof();
    std::streambuf& bytes = *stream.rdbuf();
    if (bytes.sgetc() == end)
        return false;
    ++number;
    line.clear();
    for (int byte = bytes.sbumpc(); byte != end && byte != '\n'; byte = bytes.sbumpc()) {
        if (byte == '\r') {
            if (bytes.sgetc() == '\n')
                bytes.sbumpc();
            break;
        }
        if (byte == 0)
            refuse("this is not UTF-8 text; save the file as UTF-8");
        if (line.size() == longestLine)
            refuse("the line is longer than the limit of 1 MiB");
        line.push_back(static_cast<char>(byte));
    }
    if (number == 1 && line.rfind("\xEF\xBB\xBF", 0) == 0)
        line.erase(0, 3);
    return true;
}

void LineReader::refuse(const std::string& cause) const
{
    throw InputError(name, std::max(number, 1L), cause);
}

AtomicFile::AtomicFile(std::string file) : name(std::move(file))
{
    namespace fs = std::filesystem;
    std::error_code reportedOnOpening;
    if (!fs::is_other(name, reportedOnOpening)) {
        fs::create_directories(fs::path(name).parent_path(), reportedOnOpening);
        target = fs::exists(name, reportedOnOpening) ? fs::canonical(name) : fs::path(name);
        partial = target.parent_path() / ("." + std::to_string(std::random_device()()) + ".partial");
    }
    stream.open(partial.empty() ? fs::path(name) : partial, std::ios::binary);
    if (!stream)
        throw InputError(name, std::string("cannot write: ") + std::strerror(errno));
}

AtomicFile::~AtomicFile()
{
    std::error_code goneAfterCommit;
    std::filesystem::remove(partial, goneAfterCommit);
}

void AtomicFile::commit()
{
    stream.close();
    if (!stream)
        throw std::runtime_error(name + ": cannot write: " + std::strerror(errno));
    if (!partial.empty())
        std::filesystem::rename(partial, target);
}

std::vector<std::string> splitCells(std::string_view row, char separator)
{
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char letter : row) {
        if (letter == '"')
            quoted = !quoted;
        else if (letter == separator && !quoted)
            cells.emplace_back();
        else
            cells.back().push_back(letter);
    }
    for (std::string& cell : cells)
        cell = std::string(trim(cell));
    return cells;
}

std::optional<std::int64_t> parseIntegerCell(std::string_view cell)
{
    if (cell.find_first_of("eE") == std::string_view::npos) {
        const bool hasPoint = cell.size() > 2 && cell.substr(cell.size() - 2) == ".0";
        return parseInteger(cell.substr(0, cell.size() - (hasPoint ? 2 : 0)));
    }
    // From here on, spreadsheets round a number as they give it an exponent.
    constexpr double firstRounded = 1e11;
    const std::string text(cell);
    char* stop = nullptr;
    const double value = std::strtod(text.c_str(), &stop);
    if (*stop != 0 || text.find_first_of("xX") != std::string::npos || std::abs(value) >= firstRounded ||
        value != std::trunc(value))
        return std::nullopt;
    return static_cast<std::int64_t>(value);
}

std::string_view withoutComment(std::string_view line)
{
    const std::size_t mark = line.find('#');
    if (mark == std::string_view::npos)
        return line;
    const std::string_view word = line.substr(mark, line.find_first_of(" \t,;\"", mark) - mark);
    for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"})
        if (word == error)
            return line;
    return line.substr(0, mark);
}

bool isBlankRow(std::string_view row)
{
    return withoutComment(row).find_first_not_of(" \t,;\"") == std::string_view::npos;
}

} // namespace cowsim
