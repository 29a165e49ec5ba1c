#include "embedded/EventLoop.h"

#include "cowsim/kernel/Cache.h"

namespace cowsim::embedded {
namespace {

Event* shuffled(Event* first, Random& order)
{
    std::vector<Event*> events;
    for (Event* event = first; event != nullptr; event = event->next)
        events.push_back(event);
    order.shuffle(events);
    Event* list = nullptr;
    for (Event* event : events) {
        event->next = list;
        list = event;
    }
    return list;
}

/// Asks for all that a cycle's events will touch first, so that the waits for memory overlap. GCC would
/// drop a call that has no other effect.
[[gnu::always_inline]] inline void fetchAhead(const Event* first)
{
    for (const Event* event = first; event != nullptr; event = event->next) {
        const auto* state = reinterpret_cast<const char*>(event->target);
        for (std::size_t line = 0; line < 3; ++line)
            __builtin_prefetch(state + line * cacheLine);
        __builtin_prefetch(event->payload);
    }
    for (const Event* event = first; event != nullptr; event = event->next)
        __builtin_prefetch(&event->target->context());
}

} // namespace

bool EventLoop::run(Cycles lastCycle, std::optional<Random> tieOrder)
{
    constexpr unsigned cyclesPerPulse = 4096;
    unsigned cyclesRun = 0;
    while (!ended) {
        const Cycles cycle = calendar.nextCycle();
        if (cycle == never || cycle > lastCycle)
            return true;
        now = cycle;
        firstOpenCycle = cycle + 1;

        Event* event = calendar.take(cycle);
        if (tieOrder)
            event = shuffled(event, *tieOrder);
        if (outgrowsCache)
            fetchAhead(event);
        while (event != nullptr && !ended) {
            const Event due = *event;
            calendar.recycle(event);
            due.target->receive(cycle, due.port, {due.kind, due.value, due.payload});
            event = due.next;
        }

        if (tieOrder) {
            deciders.resize(decidersDue);
            tieOrder->shuffle(deciders);
        }
        for (std::size_t place = 0; place < decidersDue && !ended; ++place)
            deciders[place]->runDecision(cycle);
        decidersDue = 0;

        for (std::size_t place = 0; place < observers.size() && !ended; ++place)
            observers[place]->observe(cycle);
        observers.clear();

        if (++cyclesRun % cyclesPerPulse == 0 && pulse)
            pulse();
    }
    return false;
}

void EventLoop::end(Outcome how, const std::string& why)
{
    ended = true;
    outcome = how;
    report = why;
}

} // namespace cowsim::embedded
