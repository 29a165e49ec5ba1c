#pragma once

#include "cowsim/apps/ranks/Slab.h"
#include "cowsim/kernel/Time.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace cowsim::ranks {

/// Gives out events by time and then by number, for times that never go back. It is a radix heap: events lie
/// in the bucket of the highest bit in which their time differs from the present, so the thousands of ranks
/// that act at one instant cost no comparisons.
class EventQueue {
public:
    struct Event {
        Picoseconds time;
        std::uint64_t number;
        Handle task;
    };

    void push(const Event& event)
    {
        assert(event.time >= present);
        if (event.time != present)
            bucketOf(event.time).push_back(event);
        else if (!hasDue() || due.back().number < event.number)
            due.push_back(event);
        else
            due.insert(std::upper_bound(due.begin() + taken, due.end(), event, ByNumber{}), event);
    }

    bool hasDue() const { return taken < static_cast<std::ptrdiff_t>(due.size()); }
    Handle takeDue() { return due[taken++].task; }

    /// When none is due: makes the earliest events due, and gives their time, or `never`.
    Picoseconds advance()
    {
        due.clear();
        taken = 0;
        auto* const nearest = std::find_if(buckets.begin(), buckets.end(),
                                           [](const std::vector<Event>& bucket) { return !bucket.empty(); });
        if (nearest == buckets.end())
            return never;
        present = never;
        for (const Event& event : *nearest)
            present = std::min(present, event.time);
        for (const Event& event : *nearest)
            (event.time == present ? due : bucketOf(event.time)).push_back(event);
        nearest->clear();
        if (!std::is_sorted(due.begin(), due.end(), ByNumber{}))
            std::stable_sort(due.begin(), due.end(), ByNumber{});
        return present;
    }

private:
    struct ByNumber {
        bool operator()(const Event& left, const Event& right) const { return left.number < right.number; }
    };

    std::vector<Event>& bucketOf(Picoseconds time) { return buckets[63 - __builtin_clzll(time ^ present)]; }

    Picoseconds present = 0;
    std::vector<Event> due;
    std::ptrdiff_t taken = 0;
    std::array<std::vector<Event>, 64> buckets;
};

} // namespace cowsim::ranks
