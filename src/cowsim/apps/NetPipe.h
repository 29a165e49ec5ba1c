#pragma once

#include "cowsim/kernel/Time.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

/// NetPIPE's measurement, free of any kernel, so that an INET application can use it too.
namespace cowsim::netpipe {

/// NetPIPE's schedule. `largest` bounds the unperturbed sizes, so the last may be three bytes more.
std::vector<std::int64_t> scheduledSizes(std::int64_t smallest, std::int64_t largest);

/// The sizes in a list separated by spaces or commas, or the schedule if the list is blank.
/// Throws std::invalid_argument, with a cause that can follow the name of the list's parameter.
std::vector<std::int64_t> chooseSizes(const std::string& list, std::int64_t smallest, std::int64_t largest);

struct Point {
    std::int64_t bytes = 0;
    double seconds = 0; ///< half the mean round trip
};

/// Steps through the round trips of each size. The transmitter calls roundStarted() and sends bytes(),
/// and calls roundEnded() when as many have come back. A receiver on a byte stream can keep one too,
/// to know how much to expect.
class PingPong {
public:
    PingPong() = default;
    PingPong(std::vector<std::int64_t> sizes, int warmupRounds, int timedRounds);

    bool done() const { return measured.size() == sizes.size(); }
    /// The size of the current round. Not when done().
    std::int64_t bytes() const { return sizes[measured.size()]; }
    void roundStarted(Picoseconds now) { started = now; }
    /// True if that was the last round of its size.
    bool roundEnded(Picoseconds now);
    const std::vector<Point>& points() const { return measured; }

private:
    std::vector<std::int64_t> sizes;
    int warmupRounds = 0;
    int timedRounds = 0;
    int round = 0;
    Picoseconds started = 0;
    Picoseconds timed = 0;
    std::vector<Point> measured;
};

using ScalarRecorder = std::function<void(const std::string& name, double value, const char* unit)>;

/// Records `oneWayTime[BYTES]` in s and `throughput[BYTES]` in Mbps (10^6 bit/s) for each point.
void recordPoints(const std::vector<Point>& points, const ScalarRecorder& record);

/// The warning for an application whose run ended before its last size.
std::string describeCutCurve(const std::string& application, std::int64_t firstMissingSize);

/// Writes the layout of NetPIPE 3.x: bytes, rate in 2^20 bit/s, seconds. An empty name writes nothing.
void writeNpOut(const std::vector<Point>& points, const std::string& file);

} // namespace cowsim::netpipe
