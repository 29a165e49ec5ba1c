#include "cowsim/hosts/HostPart.h"

#include <algorithm>
#include <limits>
#include <tuple>

namespace cowsim {

void HostPart::receive(Cycles /*cycle*/, int port, const Message& message)
{
    HostPart& host = keeper();
    if (port == timerPort) {
        const auto* timer = static_cast<const Timer*>(message.payload);
        host.due.push_back(
            {timer->origin, timer->origin == Origin::Host ? 0 : place, port, timer->key, this, message});
    } else
        host.due.push_back({Origin::Link, place, port, message.value, this, message});
    host.touch();
}

void HostPart::decide(Cycles /*cycle*/)
{
    catchUp();
}

void HostPart::catchUp()
{
    std::vector<Due>& list = keeper().due;
    if (list.size() > 1)
        std::sort(list.begin(), list.end(), [](const Due& left, const Due& right) {
            return std::tie(left.origin, left.place, left.port, left.key) <
                   std::tie(right.origin, right.place, right.port, right.key);
        });
    for (const Due& next : list) {
        if (next.port != timerPort) {
            next.part->arrive(next.port, next.message);
            continue;
        }
        auto* timer = static_cast<Timer*>(next.message.payload);
        timer->action();
        next.part->timers.release(timer);
    }
    list.clear();
}

HostPart& HostPart::findKeeper()
{
    foundKeeper = this;
    const std::string path = context().path();
    std::string above = "^";
    for (auto levels = std::count(path.begin(), path.end(), '.'); levels > 0; --levels, above += ".^") {
        const std::vector<HostPart*> resources = findAll<HostPart>(above + ".resources");
        if (resources.empty())
            continue;
        const std::vector<Component*> parts = context().componentsAt(above);
        place = static_cast<int>(std::find(parts.begin(), parts.end(), this) - parts.begin());
        foundKeeper = resources.front();
        break;
    }
    return *foundKeeper;
}

void HostPart::endRun()
{
    endsRunNow = true;
    context().requestObservation();
}

void HostPart::observe(Cycles /*cycle*/)
{
    if (endsRunNow)
        context().endRun(Outcome::Done, "");
}

const char* HostPart::messageName(int port, const Message& message) const
{
    return port == timerPort ? static_cast<const Timer*>(message.payload)->name : "packet";
}

void HostPart::at(Picoseconds when, const char* name, std::function<void()> action)
{
    setTimer(when, Origin::Host, keeper().timersSet++, name, std::move(action));
}

void HostPart::atFromOutside(Picoseconds when, std::int64_t key, const char* name,
                             std::function<void()> action)
{
    setTimer(when, Origin::Outside, key, name, std::move(action));
}

void HostPart::setTimer(Picoseconds when, Origin origin, std::int64_t key, const char* name,
                        std::function<void()> action)
{
    Timer* timer = timers.acquire();
    timer->origin = origin;
    timer->key = key;
    timer->name = name;
    timer->action = std::move(action);
    context().schedule(context().now() + cyclesUntil(when), {0, 0, timer});
}

void HostPart::sendAt(Picoseconds when, int port, Payload* payload)
{
    // The count keeps packets in order that arrive in the same cycle.
    context().send(port, {0, static_cast<std::int32_t>(packetsOut++), payload}, cyclesUntil(when));
}

Cycles HostPart::cyclesUntil(Picoseconds when) const
{
    // Half the clock's range, which leaves room for the work that is reserved ahead.
    if (when > std::numeric_limits<Picoseconds>::max() / 2)
        throw InputError(context().path(), "the run passes the limit of 53 days of simulated time");
    return std::max<Cycles>(1, roundUpToCycles(when, context().cycleLength()) - context().now());
}

Picoseconds HostPart::timeParameter(const char* name) const
{
    return toPicoseconds(doubleParameter(name, 0, 1000));
}

double HostPart::byteTimeParameter(const char* name) const
{
    return doubleParameter(name, 0, 1e-4) * 1e12;
}

double HostPart::datarateParameter(const char* name) const
{
    return 8e12 / doubleParameter(name, 1e5, 1e14);
}

} // namespace cowsim
