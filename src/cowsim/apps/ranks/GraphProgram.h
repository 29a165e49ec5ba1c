#pragma once

#include "cowsim/apps/ranks/Program.h"

#include <string>

namespace cowsim::ranks {

/// Operations with dependencies, as in a GOAL schedule, held whole. docs/workloads.md has the file's format.
class GraphProgram : public Program {
public:
    static bool recognises(const std::string& file);
    explicit GraphProgram(const std::string& file);

    int ranks() const override { return rankCount; }
    int cpus() const override { return cpuCount; }
    int nics() const override { return nicCount; }

    bool watchesStarts() const override { return waitsForStarts; }

    void begin(int rank, const Moment& when, Releases& out) override;
    void started(int rank, std::uint32_t id, const Moment& when, Releases& out) override;
    void finished(int rank, std::uint32_t id, const Moment& when, Releases& out) override;
    bool holdsBack(int rank) override;

private:
    /// Its edges end where those of the next node begin.
    struct Node {
        std::int64_t amount;
        std::int32_t peer;
        std::int32_t tag;
        std::uint32_t firstEdge;
        Operation::Kind kind;
        std::uint8_t cpu;
        std::uint8_t nic;
    };

    class Reader;

    void readSection(Reader& reader);
    void release(std::uint32_t id, const Moment& when, Releases& out) const;
    void notify(std::uint32_t id, bool ofStart, const Moment& when, Releases& out);

    std::vector<std::uint32_t> firstNode; ///< of each rank, then the count
    std::vector<Node> nodes;              ///< with one more, for the end of the edges
    std::vector<std::uint32_t> edges;     ///< twice the dependant, plus one if it waits only for the start
    std::vector<std::uint32_t> awaited;
    /// The latest end among a node's prerequisites. With one cpu they are reported in order, and it is empty.
    std::vector<Moment> latest;
    bool waitsForStarts = false;
    int rankCount = 0;
    int cpuCount = 1;
    int nicCount = 1;
};

} // namespace cowsim::ranks
