#pragma once

#include "cowsim/kernel/Component.h"

#include <array>
#include <cassert>
#include <cstdint>
#include <deque>
#include <queue>
#include <vector>

namespace cowsim::embedded {

struct Event {
    Event* next = nullptr;
    Component* target = nullptr;
    Payload* payload = nullptr;
    std::int32_t value = 0;
    std::int16_t kind = 0;
    std::int16_t port = 0;
};

/// Future events: a wheel with a slot for each of the next cycles, and a heap for those beyond it.
/// Events of one cycle come out in the order they went in. Empty cycles cost nothing.
class Calendar {
public:
    Calendar()
    {
        for (Slot& slot : wheel)
            slot.end = &slot.first;
    }
    Calendar(const Calendar&) = delete;
    Calendar& operator=(const Calendar&) = delete;

    void add(Cycles at, Component* target, int port, const Message& message)
    {
        assert(at >= earliest);
        Event* event = spare != nullptr ? spare : newEvent();
        spare = event->next;
        *event = {nullptr,       target,       message.payload,
                  message.value, message.kind, static_cast<std::int16_t>(port)};
        if (at - earliest < wheelSize)
            append(at, event);
        else
            addDistant(at, event);
    }

    /// The cycle of the next event, or `never`.
    Cycles nextCycle() const
    {
        const std::size_t slot = slotOf(earliest);
        if (const std::uint64_t ahead = occupied[slot / 64] >> (slot % 64))
            return earliest + __builtin_ctzll(ahead);
        if (occupiedWords == 0)
            return firstDistant;
        const std::size_t nextWord = (slot / 64 + 1) % 64;
        const std::uint64_t rotated = occupiedWords >> nextWord | occupiedWords << ((64 - nextWord) % 64);
        const std::size_t word = (nextWord + __builtin_ctzll(rotated)) % 64;
        const std::size_t found = word * 64 + __builtin_ctzll(occupied[word]);
        return earliest + static_cast<Cycles>((found - slot) % wheelSize);
    }

    /// Takes out the list of the next cycle's events. Each goes back through recycle().
    Event* take(Cycles cycle)
    {
        earliest = cycle;
        while (firstDistant - earliest < wheelSize)
            bringDistantNear();
        const std::size_t index = slotOf(cycle);
        Slot& slot = wheel[index];
        Event* first = slot.first;
        slot = {nullptr, &slot.first};
        occupied[index / 64] &= ~(std::uint64_t{1} << (index % 64));
        occupiedWords &= ~(static_cast<std::uint64_t>(occupied[index / 64] == 0) << (index / 64));
        return first;
    }

    void recycle(Event* event)
    {
        event->next = spare;
        spare = event;
    }

private:
    static constexpr Cycles wheelSize = 64 * 64;

    struct Slot {
        Event* first = nullptr;
        Event** end = nullptr;
    };

    struct Distant {
        Cycles at;
        std::uint64_t order;
        Event* event;

        bool operator<(const Distant& other) const
        {
            return at != other.at ? at > other.at : order > other.order;
        }
    };

    static std::size_t slotOf(Cycles cycle) { return static_cast<std::size_t>(cycle) % wheelSize; }

    void append(Cycles at, Event* event)
    {
        const std::size_t index = slotOf(at);
        *wheel[index].end = event;
        wheel[index].end = &event->next;
        occupied[index / 64] |= std::uint64_t{1} << (index % 64);
        occupiedWords |= std::uint64_t{1} << (index / 64);
    }

    [[gnu::noinline]] Event* newEvent() { return &storage.emplace_back(); }

    [[gnu::noinline]] void addDistant(Cycles at, Event* event)
    {
        distant.push({at, distantCount++, event});
        firstDistant = distant.top().at;
    }

    void bringDistantNear()
    {
        append(firstDistant, distant.top().event);
        distant.pop();
        firstDistant = distant.empty() ? never : distant.top().at;
    }

    Cycles earliest = 0; ///< the wheel covers wheelSize cycles from this one
    Cycles firstDistant = never;
    Event* spare = nullptr;
    std::uint64_t occupiedWords = 0;
    std::array<std::uint64_t, 64> occupied{};
    std::array<Slot, wheelSize> wheel{};
    std::priority_queue<Distant> distant;
    std::uint64_t distantCount = 0;
    std::deque<Event> storage;
};

} // namespace cowsim::embedded
