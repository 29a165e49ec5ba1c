#pragma once

#include "cowsim/kernel/Summary.h"
#include "embedded/Histogram.h"
#include "embedded/ResultWriter.h"

#include <cmath>
#include <limits>
#include <memory>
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

    /// Null, unless collect() does no more than add to it.
    Summary* soleSummary() { return hasVectors || hasTimeAverage || histogram ? nullptr : &values; }

    void collect(Picoseconds time, double value)
    {
        if (hasVectors)
            writeVectors(time, value);
        if (hasTimeAverage)
            level.change(time, value);
        if (std::isnan(value))
            return;
        if (histogram)
            histogram->add(value);
        values.add(value);
    }

    void finish(Picoseconds end) const;

private:
    /// A value that holds until the next one. NaN stands for "no value", here and in all summaries.
    struct Level {
        double value = std::numeric_limits<double>::quiet_NaN();
        Picoseconds since = 0;
        Picoseconds duration = 0;
        double area = 0;

        void change(Picoseconds time, double next)
        {
            if (!std::isnan(value)) {
                duration += time - since;
                area += value * (static_cast<double>(time - since) * 1e-12);
            }
            since = time;
            value = next;
        }
    };

    double timeAverage(Picoseconds end) const;
    double deviation() const;
    void writeVectors(Picoseconds time, double value);
    double summary(const std::string& recorder, Picoseconds end) const;

    Summary values;
    bool hasVectors = false;
    bool hasTimeAverage = false;
    std::unique_ptr<Histogram> histogram;
    Level level;
    ResultWriter& writer;
    std::string module;
    std::vector<const Manifest::Statistic*> results;
    std::vector<int> vectors;
};

} // namespace cowsim::embedded
