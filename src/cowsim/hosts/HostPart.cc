#include "cowsim/hosts/HostPart.h"

#include <algorithm>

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
