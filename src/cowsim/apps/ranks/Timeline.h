#pragma once

#include "cowsim/apps/ranks/Operation.h"
#include "cowsim/io/TextFile.h"

namespace cowsim::ranks {

/// Writes what the ranks do in the Trace Event format, which Perfetto opens: a track for each cpu of a rank,
/// and an arrow for each message.
class Timeline {
public:
    Timeline(const std::string& file, int ranks, int itsCpus, std::int64_t mostEvents);

    void work(int rank, const Operation& operation, Picoseconds start, Picoseconds end);
    void message(int source, const Operation& send, Picoseconds sent, Picoseconds received);
    bool isCutShort() const { return room < 0; }
    void commit();

private:
    std::ostream& slice(const std::string& name, int rank, int cpu, Picoseconds start, Picoseconds end);

    AtomicFile output;
    int cpus;
    std::int64_t room;
    std::vector<bool> named;
};

} // namespace cowsim::ranks
