#include "cowsim/hosts/Server.h"

#include <algorithm>

namespace cowsim {

Picoseconds Server::reserve(Picoseconds now, Picoseconds from, Cause cause, Picoseconds duration)
{
    from = std::max(from, now);
    if (duration == 0)
        return from;
    for (; !unsettled.empty() && unsettled.front().end <= now; unsettled.pop_front())
        settled[static_cast<std::size_t>(unsettled.front().cause)] += timeInWindow(unsettled.front(), now);
    const Picoseconds start = std::max(from, free);
    free = start + duration;
    reserved += duration;
    unsettled.push_back({start, free, cause});
    return free;
}

Picoseconds Server::busyTime(Picoseconds now, Cause cause) const
{
    Picoseconds busy = settled[static_cast<std::size_t>(cause)];
    for (const Job& job : unsettled)
        if (job.cause == cause)
            busy += timeInWindow(job, now);
    return busy;
}

Picoseconds Server::workedBy(Picoseconds now) const
{
    Picoseconds worked = reserved;
    for (auto job = unsettled.rbegin(); job != unsettled.rend() && job->end > now; ++job)
        worked -= job->end - std::max(job->start, now);
    return worked;
}

void Server::fillGaps(Picoseconds now, Cause cause, Picoseconds duration)
{
    settled[static_cast<std::size_t>(cause)] += timeInWindow({now - duration, now, cause}, now);
}

Picoseconds Server::timeInWindow(const Job& job, Picoseconds now) const
{
    return std::max<Picoseconds>(0, std::min(job.end, now) - std::max(job.start, windowStart));
}

} // namespace cowsim
