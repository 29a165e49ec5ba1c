#include "embedded/ResultWriter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace cowsim::embedded {
namespace {

constexpr std::size_t vectorBlockBytes = 16384;

std::string token(const std::string& text)
{
    const auto special = [](unsigned char letter) {
        return letter <= ' ' || letter == '"' || letter == '\\';
    };
    if (!text.empty() && std::none_of(text.begin(), text.end(), special))
        return text;
    std::string quoted = "\"";
    for (const char letter : text) {
        switch (letter) {
        case '\n': quoted += "\\n"; break;
        case '\r': quoted += "\\r"; break;
        case '\t': quoted += "\\t"; break;
        case '"':
        case '\\': quoted += '\\'; [[fallthrough]];
        default: quoted += letter;
        }
    }
    return quoted + '"';
}

std::string number(double value, int precision)
{
    if (std::isnan(value))
        return "nan";
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%.*g", precision, value);
    return text.data();
}

std::string seconds(Picoseconds time)
{
    constexpr Picoseconds second = 1'000'000'000'000;
    std::string fraction = std::to_string(second + time % second);
    fraction.front() = '.';
    fraction.erase(time % second == 0 ? 0 : fraction.find_last_not_of('0') + 1);
    return std::to_string(time / second) + fraction;
}

void writeAttributes(std::ostream& out, const Attributes& attributes)
{
    for (const auto& [key, value] : attributes)
        out << "attr " << token(key) << ' ' << token(value) << '\n';
}

} // namespace

ResultWriter::ResultWriter(const Manifest& itsManifest, const std::string& scalarFile,
                           std::string itsVectorFile)
    : manifest(itsManifest), scalars(scalarFile), vectorFile(std::move(itsVectorFile))
{
    writeHeader(scalars.out());
}

void ResultWriter::writeHeader(std::ostream& out) const
{
    out << "version 3\n";
    for (const Tokens& line : manifest.header)
        for (std::size_t place = 0; place < line.size(); ++place)
            out << token(line[place]) << (place + 1 == line.size() ? '\n' : ' ');
    out << '\n';
}

void ResultWriter::parameter(const std::string& module, const Manifest::ParameterRecord& record)
{
    scalars.out() << "par " + token(module) + ' ' + token(record.name) + ' ' + token(record.text) + '\n';
    writeAttributes(scalars.out(), record.attributes);
}

void ResultWriter::scalar(const std::string& module, const std::string& name, double value,
                          const Attributes& attributes)
{
    scalars.out() << "scalar " + token(module) + ' ' + token(name) + ' ' +
                         number(value, manifest.scalarPrecision) + '\n';
    writeAttributes(scalars.out(), attributes);
}

void ResultWriter::statistic(const std::string& module, const std::string& name,
                             const std::vector<std::pair<const char*, double>>& fields,
                             const Attributes& attributes)
{
    scalars.out() << "statistic " << token(module) << ' ' << token(name) << '\n';
    for (const auto& [field, value] : fields)
        scalars.out() << "field " << field << ' ' << number(value, manifest.scalarPrecision) << '\n';
    writeAttributes(scalars.out(), attributes);
}

void ResultWriter::bin(double lowerEdge, std::int64_t count)
{
    scalars.out() << "bin\t" << number(lowerEdge, manifest.scalarPrecision) << '\t' << count << '\n';
}

int ResultWriter::declareVector(const std::string& module, const std::string& name,
                                const Attributes& attributes)
{
    if (!vectors && !vectorFile.empty())
        writeHeader(vectors.emplace(vectorFile).out());
    const int vector = static_cast<int>(pendingValues.size());
    pendingValues.emplace_back();
    if (vectors) {
        vectors->out() << "vector " << vector << ' ' << token(module) << ' ' << token(name) << " TV\n";
        writeAttributes(vectors->out(), attributes);
    }
    return vector;
}

void ResultWriter::vectorValue(int vector, Picoseconds time, double value)
{
    std::string& pending = pendingValues[vector];
    pending +=
        std::to_string(vector) + '\t' + seconds(time) + '\t' + number(value, manifest.vectorPrecision) + '\n';
    if (pending.size() >= vectorBlockBytes)
        flushVector(vector);
}

void ResultWriter::flushVector(int vector)
{
    if (vectors)
        vectors->out() << pendingValues[vector];
    pendingValues[vector].clear();
}

/// The scalar file comes last: once it exists, the run is complete.
void ResultWriter::commit()
{
    for (int vector = 0; vector < static_cast<int>(pendingValues.size()); ++vector)
        flushVector(vector);
    if (vectors)
        vectors->commit();
    scalars.out() << '\n';
    scalars.commit();
}

} // namespace cowsim::embedded
