#include "cowsim/ethernet/Egress.h"

#include <cmath>

namespace cowsim::ethernet {

void Egress::connect(Context& itsContext, int itsPort, const Lan& lan)
{
    context = &itsContext;
    port = itsPort;
    const Link link = context->link(port);
    rate = lan.rateOf(link);
    cable = link.delay;
    if (!(rate >= 1e-3 && rate <= 1e4))
        throw InputError(context->path(), "the cable on port " + std::to_string(port) +
                                              " must have a rate from 0.001 to 10000 Gb/s");
}

Cycles Egress::timeOf(std::int64_t bytes) const
{
    return static_cast<Cycles>(std::ceil(static_cast<double>(bytes) * 8000 / rate));
}

void Egress::setPaused(Cycles now, bool pause)
{
    paused = pause;
    if (pause)
        meter.stopArrived(now);
    else
        meter.goArrived(now);
}

void Egress::start(Cycles now, WireFrame& frame)
{
    const Cycles length = timeOf(wireBytes(frame.payload));
    const Cycles slot = timeOf(wireBytes(frame.payload) + gap);
    free = now + slot;
    meter.packetStarted(slot);

    Cycles& idealFree = frame.train->idealFree[frame.linksPassed++];
    const Cycles idealStart = std::max(frame.ideal, idealFree);
    idealFree = idealStart + slot;
    frame.ideal = idealStart + length + cable;
    context->send(port, {FrameDue, 0, &frame}, length);
}

void Egress::wakeAt(Cycles cycle)
{
    if (cycle != wake) {
        wake = cycle;
        context->schedule(cycle, {Wake, port});
    }
}

void Egress::openWindow(Cycles now)
{
    windowStart = now;
    meter.open(now, unsent(now), paused);
}

LinkUse Egress::closeWindow(Cycles now) const
{
    return meter.close(now, now - windowStart, unsent(now), paused);
}

PortReading Egress::read(Cycles now, std::int64_t bufferBytes) const
{
    return meter.read(now, unsent(now), paused, bufferBytes);
}

} // namespace cowsim::ethernet
