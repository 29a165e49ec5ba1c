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

using Marks = std::uint64_t;
constexpr Marks allMarks = ~Marks{0};

/// One of 64 bits, which other components may share.
Marks markOf(const Component* component)
{
    return Marks{1} << (reinterpret_cast<std::uintptr_t>(component) * goldenGamma >> 58U);
}

/// The marks that several of a cycle's events have. It also asks for all that they will touch first, so that
/// the waits for memory overlap.
Marks survey(const Event* event)
{
    Marks seen = 0;
    Marks repeated = 0;
    do {
        const auto* state = reinterpret_cast<const char*>(event->target);
        for (std::size_t line = 0; line < 3; ++line)
            __builtin_prefetch(state + line * cacheLine);
        __builtin_prefetch(event->payload);
        repeated |= seen & markOf(event->target);
        seen |= markOf(event->target);
        event = event->next;
    } while (event != nullptr);
    return repeated;
}

} // namespace

bool EventLoop::run(Cycles lastCycle, std::optional<Random> tieOrder)
{
    constexpr unsigned cyclesPerPulse = 4096;
    lastCycle = std::min(lastCycle, never - 1);
    for (unsigned cyclesRun = 1; !ended; ++cyclesRun) {
        const Cycles cycle = calendar.nextCycle();
        if (cycle > lastCycle)
            return true;
        now = cycle;
        firstOpenCycle = cycle + 1;

        Event* event = calendar.take(cycle);
        if (tieOrder)
            event = shuffled(event, *tieOrder);
        // Where memory is slow, a decision that waits has its state by the time that it runs.
        const Marks mustWait = survey(event) | (arrivalsMayInteract || outgrowsCache ? allMarks : 0);
        do {
            const Event due = *event;
            mayDecideAtOnce = (mustWait & markOf(due.target)) == 0;
            calendar.recycle(event);
            due.target->receive(cycle, due.port, {due.kind, due.value, due.payload});
            event = due.next;
        } while (event != nullptr && !ended);

        if (tieOrder) {
            deciders.erase(decidersEnd, deciders.end());
            decidersEnd = deciders.end();
            tieOrder->shuffle(deciders);
        }
        // By place, as a decision may ask for another.
        for (std::ptrdiff_t place = 0; deciders.begin() + place != decidersEnd && !ended; ++place)
            deciders[place]->runDecision(cycle);
        decidersEnd = deciders.begin();

        if (!observers.empty()) {
            for (std::size_t place = 0; place < observers.size() && !ended; ++place)
                observers[place]->observe(cycle);
            observers.clear();
        }

        if (cyclesRun % cyclesPerPulse == 0 && pulse)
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
