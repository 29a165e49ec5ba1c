#pragma once

#include "cowsim/kernel/Calendar.h"

#include <cstdint>
#include <omnetpp.h>
#include <vector>

namespace cowsim::opp {

/// OMNeT++'s event heap, and beside it the embedded kernel's calendar for the models' plain messages. Events
/// come out as they would of the heap alone, whose sorting would take a quarter of a run's time.
///
/// Not model API: a future event set is a plug-in. In Cmdenv this one replaces the default before the network
/// is set up, unless `futureeventset-class` is given.
class PostingEventSet final : public omnetpp::cEventHeap {
public:
    using cEventHeap::cEventHeap;
    ~PostingEventSet() override { emptyCalendar(); }

    /// For an event of priority 0 that nobody will ask whether it is scheduled.
    void post(omnetpp::cEvent* event, Cycles at, std::int64_t ticksPerCycle);
    /// As peekFirst(), but it may pass over events that lie in the future.
    omnetpp::cEvent* peekPresent() const
    {
        return calendarComesFirst() ? posted[due->value].event : cEventHeap::peekFirst();
    }

    void insert(omnetpp::cEvent* event) override;
    omnetpp::cEvent* peekFirst() const override;
    omnetpp::cEvent* removeFirst() override;
    bool isEmpty() const override { return getLength() == 0; }
    int getLength() const override;

    // Ordinary runs need these only at their end, so they are left to the heap.
    omnetpp::cEvent* remove(omnetpp::cEvent* event) override;
    omnetpp::cEvent* get(int place) override;
    void sort() override;
    void forEachChild(omnetpp::cVisitor* visitor) override;
    void clear() override;

private:
    struct Posted {
        omnetpp::cEvent* event;
        std::int64_t insertsBefore; ///< into the heap, which settles a tie with one of its events
    };

    bool calendarComesFirst() const { return due != nullptr && (cEventHeap::isEmpty() || duePrecedesHeap()); }
    bool duePrecedesHeap() const;
    void openNextCycle(std::int64_t latestTime) const;
    void openCycleIfNext() const;
    omnetpp::cEvent* takeDue();
    void emptyCalendar();

    mutable embedded::Calendar calendar;    ///< an event's value is its place in `posted`
    mutable embedded::Event* due = nullptr; ///< what is left of the open cycle
    mutable Cycles openCycle = -1;
    std::int64_t cycleTicks = 0; ///< those of the first model to post
    std::vector<Posted> posted;
    std::vector<std::int32_t> freePlaces;
    std::int64_t inserts = 0;
};

} // namespace cowsim::opp
