#pragma once

#include "cowsim/kernel/Words.h"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cowsim {

/// Reads a user's UTF-8 text file line by line, whatever its byte order mark and line ends.
class LineReader {
public:
    static constexpr std::size_t longestLine = std::size_t{1} << 20U;

    /// `origin` says where the file was named, for the error if it cannot be read.
    LineReader(std::string file, const std::string& origin);

    /// False at the end of the file.
    bool next(std::string& line);
    long lineNumber() const { return number; }
    /// Throws an InputError that names the current line.
    [[noreturn]] void refuse(const std::string& cause) const;

private:
    std::string name;
    std::ifstream stream;
    long number = 0;
};

/// Writes beside its destination and moves into place on commit(), so nobody sees half a file.
/// A link stays a link, and a pipe or a device is written directly.
class AtomicFile {
public:
    explicit AtomicFile(std::string file);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    std::ostream& out() { return stream; }
    void commit();

private:
    std::string name;
    std::filesystem::path target;
    std::filesystem::path partial; ///< empty when writing directly
    std::ofstream stream;
};

/// The trimmed cells of a CSV row, without their quotes.
std::vector<std::string> splitCells(std::string_view row, char separator);
/// Also as data frames write one: 32.0 or 1e+05. Not "1.000", which could be a thousand.
std::optional<std::int64_t> parseIntegerCell(std::string_view cell);
/// Up to the first '#', unless that starts a spreadsheet's error value such as #REF!.
std::string_view withoutComment(std::string_view line);
/// Whether a CSV row holds nothing but separators and a comment.
bool isBlankRow(std::string_view row);

} // namespace cowsim
