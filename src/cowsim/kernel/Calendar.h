#pragma once

#include "cowsim/kernel/Message.h"
#include "cowsim/kernel/Time.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <deque>
#include <queue>
#include <vector>

namespace cowsim {
class Component;
}

namespace cowsim::embedded {

struct Event {
    Event* next = nullptr;
    Component* target = nullptr;
    Payload* payload = nullptr;
    std::int32_t value = 0;
    std::int16_t kind = 0;
    std::int16_t port = 0;
    Cycles at = 0;
};

/// A ring of lists of events, with a bitmap of the occupied ones.
class Wheel {
public:
    static constexpr Cycles size = 64 * 64;

    Wheel()
    {
        for (Slot& slot : slots)
            slot.end = &slot.first;
    }
    Wheel(const Wheel&) = delete;
    Wheel& operator=(const Wheel&) = delete;

    bool empty() const { return occupiedWords == 0; }
    const Event* peek(Cycles place) const { return slots[indexOf(place)].first; }

    void append(Cycles place, Event* event)
    {
        const std::size_t index = indexOf(place);
        event->next = nullptr;
        *slots[index].end = event;
        slots[index].end = &event->next;
        occupied[index / 64] |= std::uint64_t{1} << (index % 64);
        occupiedWords |= std::uint64_t{1} << (index / 64);
    }

    Event* take(Cycles place)
    {
        const std::size_t index = indexOf(place);
        Slot& slot = slots[index];
        Event* first = slot.first;
        slot = {nullptr, &slot.first};
        occupied[index / 64] &= ~(std::uint64_t{1} << (index % 64));
        occupiedWords &= ~(static_cast<std::uint64_t>(occupied[index / 64] == 0) << (index / 64));
        return first;
    }

    /// The first occupied place from this one on. The wheel must not be empty.
    Cycles firstFrom(Cycles place) const
    {
        const std::size_t index = indexOf(place);
        if (const std::uint64_t ahead = occupied[index / 64] >> (index % 64))
            return place + __builtin_ctzll(ahead);
        const std::size_t nextWord = (index / 64 + 1) % 64;
        const std::uint64_t rotated = occupiedWords >> nextWord | occupiedWords << ((64 - nextWord) % 64);
        const std::size_t word = (nextWord + __builtin_ctzll(rotated)) % 64;
        const std::size_t found = word * 64 + __builtin_ctzll(occupied[word]);
        return place + static_cast<Cycles>((found - index) % size);
    }

private:
    struct Slot {
        Event* first = nullptr;
        Event** end = nullptr;
    };

    static std::size_t indexOf(Cycles place) { return static_cast<std::size_t>(place) % size; }

    std::uint64_t occupiedWords = 0;
    std::array<std::uint64_t, 64> occupied{};
    std::array<Slot, size> slots{};
};

/// Future events: a wheel with a slot for each of the next cycles, a second with a slot for each span of
/// 2,048 cycles, and a heap for those beyond it. Myrinet lives on the first, and fabrics that count
/// picoseconds on the second. Events of one cycle come out in the order they went in. Empty cycles cost
/// nothing.
class Calendar {
public:
    [[gnu::always_inline]] void add(Cycles at, Component* target, int port, const Message& message)
    {
        assert(at >= earliest);
        if (at < horizon && spare != nullptr)
            cycles.append(at, fillSpare(at, target, port, message));
        else
            addAnywhere(at, target, port, message);
    }

    /// The cycle of the next event, or `never`.
    Cycles nextCycle() const
    {
        if (!cycles.empty())
            return cycles.firstFrom(earliest);
        if (spans.empty())
            return firstDistant;
        Cycles first = never;
        for (const Event* event = spans.peek(spans.firstFrom(spanOf(horizon))); event != nullptr;
             event = event->next)
            first = std::min(first, event->at);
        return first;
    }

    /// Takes out the list of the next cycle's events. Each goes back through recycle().
    Event* take(Cycles cycle)
    {
        earliest = cycle;
        if (horizon - cycle <= spanLength)
            moveHorizon();
        return cycles.take(cycle);
    }

    void recycle(Event* event)
    {
        event->next = spare;
        spare = event;
    }

private:
    static constexpr Cycles spanLength = Wheel::size / 2;
    static constexpr Cycles reachOfSpans = spanLength * Wheel::size;

    struct Distant {
        Cycles at;
        std::uint64_t order;
        Event* event;

        bool operator<(const Distant& other) const
        {
            return at != other.at ? at > other.at : order > other.order;
        }
    };

    static Cycles spanOf(Cycles cycle)
    {
        return static_cast<Cycles>(static_cast<std::uint64_t>(cycle) / spanLength);
    }

    Event* fillSpare(Cycles at, Component* target, int port, const Message& message)
    {
        Event* event = spare;
        spare = event->next;
        *event = {
            nullptr, target, message.payload, message.value, message.kind, static_cast<std::int16_t>(port),
            at};
        return event;
    }

    [[gnu::noinline]] void addAnywhere(Cycles at, Component* target, int port, Message message)
    {
        if (spare == nullptr)
            spare = newEvent();
        place(fillSpare(at, target, port, message));
    }

    void place(Event* event)
    {
        if (event->at < horizon)
            cycles.append(event->at, event);
        else if (event->at - horizon < reachOfSpans)
            spans.append(spanOf(event->at), event);
        else
            addDistant(event);
    }

    /// To the end of the span after the current one. The spans before the current one are empty.
    void moveHorizon()
    {
        const Cycles end = spanOf(earliest) + 2;
        for (Cycles span = std::max(spanOf(horizon), end - 2); span < end; ++span)
            for (Event *event = spans.take(span), *next = nullptr; event != nullptr; event = next) {
                next = event->next;
                // In a large network both are long out of the cache.
                __builtin_prefetch(event->target);
                __builtin_prefetch(event->payload);
                cycles.append(event->at, event);
            }
        horizon = end * spanLength;
        while (firstDistant - horizon < reachOfSpans)
            bringDistantNear();
    }

    [[gnu::noinline]] Event* newEvent() { return &storage.emplace_back(); }

    [[gnu::noinline]] void addDistant(Event* event)
    {
        distant.push({event->at, distantCount++, event});
        firstDistant = distant.top().at;
    }

    [[gnu::noinline]] void bringDistantNear()
    {
        place(distant.top().event);
        distant.pop();
        firstDistant = distant.empty() ? never : distant.top().at;
    }

    Cycles earliest = 0;
    Cycles horizon = Wheel::size; ///< `cycles` ends here and `spans` starts
    Cycles firstDistant = never;
    Event* spare = nullptr;
    Wheel cycles;
    Wheel spans;
    std::priority_queue<Distant> distant;
    std::uint64_t distantCount = 0;
    std::deque<Event> storage;
};

} // namespace cowsim::embedded
