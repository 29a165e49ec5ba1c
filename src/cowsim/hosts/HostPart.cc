#include "cowsim/hosts/HostPart.h"

#include <algorithm>
#include <limits>

namespace cowsim {

void HostPart::receive(Cycles /*cycle*/, int port, const Message& message)
{
    if (port != timerPort) {
        arrive(port, message);
        return;
    }
    auto* timer = static_cast<Timer*>(message.payload);
    timer->action();
    timers.release(timer);
}

const char* HostPart::messageName(int port, const Message& message) const
{
    return port == timerPort ? static_cast<const Timer*>(message.payload)->name : "packet";
}

void HostPart::at(Picoseconds when, const char* name, std::function<void()> action)
{
    Timer* timer = timers.acquire();
    timer->name = name;
    timer->action = std::move(action);
    context().schedule(context().now() + cyclesUntil(when), {0, 0, timer});
}

void HostPart::sendAt(Picoseconds when, int port, Payload* payload)
{
    context().send(port, {0, 0, payload}, cyclesUntil(when));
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
