#pragma once

#include "cowsim/apps/ranks/Operation.h"

#include <vector>

namespace cowsim::ranks {

/// An operation that has nothing left to wait for, and since when.
struct Released {
    Operation operation;
    Moment ready;
};
using Releases = std::vector<Released>;

/// What the ranks of a job do, and in which order. It knows nothing of what anything costs: a machine runs
/// the operations, tells it of each start and end, and gets those that this frees appended to `out`.
class Program {
public:
    virtual ~Program() = default;

    virtual int ranks() const = 0;
    /// How many of each a rank uses.
    virtual int cpus() const { return 1; }
    virtual int nics() const { return 1; }
    /// False if started() never releases anything.
    virtual bool watchesStarts() const { return true; }

    virtual void begin(int rank, const Moment& when, Releases& out) = 0;
    virtual void started(int rank, std::uint32_t id, const Moment& when, Releases& out) = 0;
    virtual void finished(int rank, std::uint32_t id, const Moment& when, Releases& out) = 0;
    /// Whether some of the rank's operations are not yet released.
    virtual bool holdsBack(int rank) = 0;
};

} // namespace cowsim::ranks
