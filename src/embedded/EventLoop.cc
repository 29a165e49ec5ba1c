#include "embedded/EventLoop.h"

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

} // namespace

bool EventLoop::run(Cycles lastCycle, std::optional<Random> tieOrder)
{
    while (!ended) {
        const Cycles cycle = calendar.nextCycle();
        if (cycle == never || cycle > lastCycle)
            return true;
        now = cycle;
        firstOpenCycle = cycle + 1;

        Event* event = calendar.take(cycle);
        if (tieOrder)
            event = shuffled(event, *tieOrder);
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
