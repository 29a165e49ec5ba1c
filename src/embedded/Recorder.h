#pragma once

#include "embedded/ResultWriter.h"

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

namespace cowsim::embedded {

/// Hears one signal at one module, and gives all the results that the module's statistics ask of it.
class Recorder {
public:
    Recorder(ResultWriter& itsWriter, std::string itsModule) : writer(itsWriter), module(std::move(itsModule))
    {
    }

    void addResult(const Manifest::Statistic& statistic);

    void collect(Picoseconds time, double value)
    {
        if (count++ == 0)
            firstTime = time;
        else
            area += last * (static_cast<double>(time - lastTime) * 1e-12);
        lastTime = time;
        last = value;
        sum += value;
        squares += value * value;
        least = std::min(least, value);
        most = std::max(most, value);
        if (hasVectors)
            writeVectors(time, value);
    }

    void finish(Picoseconds end) const;

private:
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    void writeVectors(Picoseconds time, double value);
    double summary(const std::string& recorder, Picoseconds end) const;

    std::int64_t count = 0;
    Picoseconds lastTime = 0;
    double last = 0;
    double area = 0;
    double sum = 0;
    double squares = 0;
    double least = infinity;
    double most = -infinity;
    bool hasVectors = false;
    Picoseconds firstTime = 0;
    ResultWriter& writer;
    std::string module;
    std::vector<const Manifest::Statistic*> results;
    std::vector<int> vectors;
};

} // namespace cowsim::embedded
