#pragma once

#include "cowsim/io/TextFile.h"
#include "embedded/Manifest.h"

#include <optional>
#include <string>
#include <vector>

namespace cowsim::embedded {

/// Writes scalar and vector files in OMNeT++'s format, version 3.
class ResultWriter {
public:
    /// Without a vector file name, vectors are dropped.
    ResultWriter(const Manifest& itsManifest, const std::string& scalarFile, std::string itsVectorFile);

    void parameter(const std::string& module, const Manifest::ParameterRecord& record);
    void scalar(const std::string& module, const std::string& name, double value,
                const Attributes& attributes);
    void statistic(const std::string& module, const std::string& name,
                   const std::vector<std::pair<const char*, double>>& fields, const Attributes& attributes);
    /// Of the statistic just written.
    void bin(double lowerEdge, std::int64_t count);
    int declareVector(const std::string& module, const std::string& name, const Attributes& attributes);
    void vectorValue(int vector, Picoseconds time, double value);
    void commit();

private:
    void writeHeader(std::ostream& out) const;
    void flushVector(int vector);

    const Manifest& manifest;
    AtomicFile scalars;
    std::string vectorFile;
    std::optional<AtomicFile> vectors;
    std::vector<std::string> pendingValues; ///< readers expect each vector's lines in blocks
};

} // namespace cowsim::embedded
