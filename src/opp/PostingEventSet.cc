#include "opp/PostingEventSet.h"

#include <limits>
#include <tuple>
#include <utility>

using namespace omnetpp;

namespace cowsim::opp {
namespace {

constexpr std::int64_t endOfTime = std::numeric_limits<std::int64_t>::max();

class Installer : public cISimulationLifecycleListener {
    void lifecycleEvent(SimulationLifecycleEventType event, cObject* /*details*/) override
    {
        if (event == LF_PRE_NETWORK_SETUP && !getEnvir()->isGUI() && getSimulation()->getFES()->isEmpty() &&
            getEnvir()->getConfig()->getConfigValue("futureeventset-class") == nullptr)
            getSimulation()->setFES(new PostingEventSet("fes"));
    }
};

Installer installer;

EXECUTE_ON_STARTUP(getEnvir()->addLifecycleListener(&installer))

} // namespace

void PostingEventSet::post(cEvent* event, Cycles at, std::int64_t ticksPerCycle)
{
    if (cycleTicks == 0)
        cycleTicks = ticksPerCycle;
    if (ticksPerCycle != cycleTicks || at <= openCycle) {
        insert(event);
        return;
    }
    take(event);
    if (freePlaces.empty()) {
        freePlaces.push_back(static_cast<std::int32_t>(posted.size()));
        posted.emplace_back();
    }
    const std::int32_t place = freePlaces.back();
    freePlaces.pop_back();
    posted[place] = {event, inserts};
    calendar.add(at, nullptr, 0, {0, place, nullptr});
}

void PostingEventSet::insert(cEvent* event)
{
    ++inserts;
    cEventHeap::insert(event);
}

bool PostingEventSet::duePrecedesHeap() const
{
    const cEvent& other = *cEventHeap::peekFirst();
    return std::tuple(openCycle * cycleTicks, 0, posted[due->value].insertsBefore) <=
           std::tuple(other.getArrivalTime().raw(), other.getSchedulingPriority(), other.getInsertOrder());
}

inline void PostingEventSet::openNextCycle(std::int64_t latestTime) const
{
    if (const Cycles next = calendar.nextCycle(); next != never && next * cycleTicks <= latestTime) {
        openCycle = next;
        due = calendar.take(next);
    }
}

inline void PostingEventSet::openCycleIfNext() const
{
    if (due == nullptr)
        openNextCycle(cEventHeap::isEmpty() ? endOfTime : cEventHeap::peekFirst()->getArrivalTime().raw());
}

inline cEvent* PostingEventSet::takeDue()
{
    const std::int32_t place = due->value;
    calendar.recycle(std::exchange(due, due->next));
    freePlaces.push_back(place);
    drop(posted[place].event);
    return posted[place].event;
}

cEvent* PostingEventSet::peekFirst() const
{
    openCycleIfNext();
    return peekPresent();
}

cEvent* PostingEventSet::removeFirst()
{
    openCycleIfNext();
    return calendarComesFirst() ? takeDue() : cEventHeap::removeFirst();
}

int PostingEventSet::getLength() const
{
    return cEventHeap::getLength() + static_cast<int>(posted.size() - freePlaces.size());
}

/// Into the heap. Only ties with its events may then fall otherwise, and no result depends on those.
void PostingEventSet::emptyCalendar()
{
    while (freePlaces.size() < posted.size()) {
        if (due == nullptr)
            openNextCycle(endOfTime);
        insert(takeDue());
    }
}

cEvent* PostingEventSet::remove(cEvent* event)
{
    if (!event->isScheduled() && event->getOwner() == this)
        emptyCalendar();
    return cEventHeap::remove(event);
}

cEvent* PostingEventSet::get(int place)
{
    emptyCalendar();
    return cEventHeap::get(place);
}

void PostingEventSet::sort()
{
    emptyCalendar();
    cEventHeap::sort();
}

void PostingEventSet::forEachChild(cVisitor* visitor)
{
    emptyCalendar();
    cEventHeap::forEachChild(visitor);
}

void PostingEventSet::clear()
{
    emptyCalendar();
    cEventHeap::clear();
}

} // namespace cowsim::opp
