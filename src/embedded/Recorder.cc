#include "embedded/Recorder.h"

#include "cowsim/kernel/InputError.h"

#include <cmath>

namespace cowsim::embedded {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

} // namespace

void Recorder::addResult(const Manifest::Statistic& statistic)
{
    results.push_back(&statistic);
    hasVectors = hasVectors || statistic.recorder == "vector";
    hasTimeAverage = hasTimeAverage || statistic.recorder == "timeavg";
    if (statistic.recorder == "histogram")
        histogram = std::make_unique<Histogram>();
}

void Recorder::writeVectors(Picoseconds time, double value)
{
    if (vectors.empty())
        for (const Manifest::Statistic* result : results)
            if (result->recorder == "vector")
                vectors.push_back(writer.declareVector(module, result->name, result->attributes));
    for (const int vector : vectors)
        writer.vectorValue(vector, time, value);
}

double Recorder::timeAverage(Picoseconds end) const
{
    Level closed = level;
    closed.change(end, unknown);
    return closed.area / (static_cast<double>(closed.duration) * 1e-12);
}

double Recorder::deviation() const
{
    if (values.count < 2)
        return unknown;
    // Rounding would give equal values a spread.
    if (values.least == values.most)
        return 0;
    const auto n = static_cast<double>(values.count);
    return std::sqrt(std::max(0.0, (values.squares - values.sum * values.sum / n) / (n - 1)));
}

double Recorder::summary(const std::string& recorder, Picoseconds end) const
{
    if (recorder == "count")
        return static_cast<double>(values.count);
    if (recorder == "sum")
        return values.sum;
    if (values.count == 0)
        return unknown;
    if (recorder == "mean")
        return values.sum / static_cast<double>(values.count);
    if (recorder == "min")
        return values.least;
    if (recorder == "max")
        return values.most;
    if (recorder == "last")
        return values.last;
    if (recorder == "timeavg")
        return timeAverage(end);
    throw InputError(module, "the embedded kernel has no recorder '" + recorder + "'; use --kernel omnetpp");
}

void Recorder::finish(Picoseconds end) const
{
    for (const Manifest::Statistic* result : results) {
        if (result->recorder == "stats" || result->recorder == "histogram") {
            writer.statistic(module, result->name,
                             {{"count", summary("count", end)},
                              {"mean", summary("mean", end)},
                              {"stddev", deviation()},
                              {"min", summary("min", end)},
                              {"max", summary("max", end)},
                              {"sum", values.sum},
                              {"sqrsum", values.squares}},
                             result->attributes);
            if (result->recorder == "histogram")
                for (const auto& [lowerEdge, count] : histogram->bins())
                    writer.bin(lowerEdge, count);
        } else if (result->recorder != "vector")
            writer.scalar(module, result->name, summary(result->recorder, end), result->attributes);
    }
}

} // namespace cowsim::embedded
