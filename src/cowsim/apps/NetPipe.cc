#include "cowsim/apps/NetPipe.h"

#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/io/TextFile.h"

#include <iomanip>
#include <stdexcept>

namespace cowsim::netpipe {
namespace {

constexpr std::int64_t perturbation = 3;

double bitsPerSecond(const Point& point)
{
    return 8 * static_cast<double>(point.bytes) / point.seconds;
}

} // namespace

std::vector<std::int64_t> scheduledSizes(std::int64_t smallest, std::int64_t largest)
{
    std::vector<std::int64_t> sizes;
    std::int64_t increment = 1;
    for (std::int64_t step = 0, length = 1; length <= largest; ++step, length += increment) {
        if (step > 2 && step % 2 == 1)
            increment *= 2;
        const std::int64_t spread = increment > perturbation + 1 ? perturbation : 0;
        for (std::int64_t size = length - spread; size <= length + spread; size += perturbation)
            if (size >= smallest)
                sizes.push_back(size);
    }
    return sizes;
}

std::vector<std::int64_t> chooseSizes(const std::string& list, std::int64_t smallest, std::int64_t largest)
{
    std::vector<std::int64_t> sizes;
    for (const std::string_view word : splitWords(list, " \t,")) {
        const std::optional<std::int64_t> size = parseInteger(word);
        if (!size || *size < 1 || *size > largestMessage)
            throw std::invalid_argument("holds \"" + std::string(word) +
                                        "\", which is not a size from 1 to " +
                                        std::to_string(largestMessage) + " bytes");
        if (!sizes.empty() && *size <= sizes.back())
            throw std::invalid_argument("must rise, but " + std::string(word) + " does not");
        sizes.push_back(*size);
    }
    if (sizes.empty())
        sizes = scheduledSizes(smallest, largest);
    if (sizes.empty())
        throw std::invalid_argument("is empty, and the schedule has no size from " +
                                    std::to_string(smallest) + " to " + std::to_string(largest) + " bytes");
    return sizes;
}

PingPong::PingPong(std::vector<std::int64_t> sizes, int warmupRounds, int timedRounds)
    : sizes(std::move(sizes)), warmupRounds(warmupRounds), timedRounds(timedRounds)
{
}

bool PingPong::roundEnded(Picoseconds now)
{
    if (round++ >= warmupRounds)
        timed += now - started;
    if (round < warmupRounds + timedRounds)
        return false;
    measured.push_back({bytes(), static_cast<double>(timed) / 1e12 / (2.0 * timedRounds)});
    round = 0;
    timed = 0;
    return true;
}

void recordPoints(const std::vector<Point>& points, const ScalarRecorder& record)
{
    for (const Point& point : points) {
        const std::string size = "[" + std::to_string(point.bytes) + "]";
        record("oneWayTime" + size, point.seconds, "s");
        record("throughput" + size, bitsPerSecond(point) / 1e6, "Mbps");
    }
}

std::string describeCutCurve(const std::string& application, std::int64_t firstMissingSize)
{
    return "the curve of " + application + " lacks the sizes from " + std::to_string(firstMissingSize) +
           " bytes, as the run ended first; sim-time-limit may be too short";
}

void writeNpOut(const std::vector<Point>& points, const std::string& file)
{
    if (file.empty())
        return;
    AtomicFile output(file);
    output.out() << std::fixed;
    for (const Point& point : points)
        output.out() << std::setw(8) << point.bytes << ' ' << std::setprecision(6)
                     << bitsPerSecond(point) / 0x1p20 << ' ' << std::setw(12) << std::setprecision(8)
                     << point.seconds << '\n';
    output.commit();
}

} // namespace cowsim::netpipe
