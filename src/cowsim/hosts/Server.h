#pragma once

#include "cowsim/kernel/Time.h"

#include <array>
#include <cstdint>
#include <deque>

namespace cowsim {

/// Why a core or the bus is busy.
enum class Cause : std::uint8_t { Call, Protocol, Copy, Interrupt, Poll, Transfer, Compute };
constexpr std::size_t causeCount = 7;

/// Does one job at a time, in the order of their reservation, and accounts for its time by cause.
class Server {
public:
    /// Time before `accountFrom` is left out of the accounts.
    explicit Server(Picoseconds accountFrom = 0) : windowStart(accountFrom) {}

    /// When a job that may start at `from` ends. A job that takes no time waits for nothing.
    Picoseconds reserve(Picoseconds now, Picoseconds from, Cause cause, Picoseconds duration);
    Picoseconds freeAt() const { return free; }
    /// Work that is reserved but still to come does not count.
    Picoseconds busyTime(Picoseconds now, Cause cause) const;
    /// The time spent on reserved jobs since the run began.
    Picoseconds workedBy(Picoseconds now) const;
    /// Accounts for work that has just ended, and was done in the gaps between the jobs.
    void fillGaps(Picoseconds now, Cause cause, Picoseconds duration);

private:
    struct Job {
        Picoseconds start;
        Picoseconds end;
        Cause cause;
    };

    Picoseconds timeInWindow(const Job& job, Picoseconds now) const;

    Picoseconds windowStart;
    Picoseconds free = 0;
    Picoseconds reserved = 0;
    std::deque<Job> unsettled;
    std::array<Picoseconds, causeCount> settled{};
};

} // namespace cowsim
