#pragma once

#include "cowsim/io/TextFile.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cowsim {

/// Reads a CSV file whose header names its columns, in any order, after any title lines.
class ColumnReader {
public:
    /// `origin` says where the file was named. Columns are asked for by their place in `required`,
    /// followed by `optional`.
    ColumnReader(const std::string& file, const std::string& origin, std::vector<std::string> required,
                 const std::vector<std::string>& optional);

    /// Moves to the next row. False at the end of the file.
    bool next();
    bool has(std::size_t column) const { return places[column] < names.size(); }
    /// Empty if the row or the file lacks it.
    std::string cell(std::size_t column) const;
    /// Refuses an empty one.
    std::string filledCell(std::size_t column) const;
    std::int64_t wholeNumber(std::size_t column, std::int64_t most) const;
    /// The header's columns that nobody asked for.
    const std::vector<std::string>& unknownColumns() const { return unknown; }
    /// Names them, with file and line. Empty if there are none.
    const std::string& warning() const { return unknownWarning; }
    /// Throws an InputError that names the row just read.
    [[noreturn]] void refuse(const std::string& cause) const { lines.refuse(cause); }

private:
    void readHeader();
    bool takeAsHeader(const std::string& line);

    LineReader lines;
    std::vector<std::string> wanted;
    std::size_t requiredCount;
    char separator = ',';
    std::vector<std::string> names;
    std::vector<std::size_t> places; ///< of the wanted columns among `names`
    std::vector<std::string> unknown;
    std::string unknownWarning;
    std::vector<std::string> cells;
};

} // namespace cowsim
