#pragma once

#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/Component.h"
#include "cowsim/net/Measured.h"
#include "cowsim/stats/Window.h"

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cowsim {

/// Cuts a run into equal slices of time, and records for each the ports of the switches and NICs, as
/// vectors, and the pairs of hosts that exchanged messages, as rows of a CSV file.
class Slices {
public:
    /// With a `length` of 0 the run is one slice, and has no vectors. `pairFile` may be empty.
    Slices(Context& itsMonitor, Cycles itsLength, const std::string& pairFile);

    /// The first slice starts after this cycle.
    void begin(Cycles now, const std::vector<Component*>& nodes);
    /// The last cycle of the slice that holds this one.
    Cycles endOf(Cycles cycle) const { return length == 0 ? never : cycle - cycle % length + length - 1; }
    void delivered(Cycles now, const Packet& packet);
    /// At the end of a slice in which the network held packets. The others need no call.
    void close(Cycles now);
    void finish(Cycles now);

private:
    struct Port {
        Context* context;
        const Measured* node;
        int number;
        int use;
        int stopped;
        int fill;
        PortReading last;
    };

    struct Pair {
        Sums sums;
        std::pair<Cycles, std::int64_t> first; ///< the delivery and id of the packet whose route is kept
        Route route;
    };

    void writePairs(Cycles start, Cycles end);

    Context& monitor;
    Cycles length;
    Cycles recordedUpTo = 0; ///< the first cycle that no slice has covered
    std::vector<Port> ports;
    std::map<std::pair<int, int>, Pair> pairs;
    std::optional<AtomicFile> file;
};

} // namespace cowsim
