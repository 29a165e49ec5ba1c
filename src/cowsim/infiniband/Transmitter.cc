#include "cowsim/infiniband/Transmitter.h"

#include "cowsim/net/Ports.h"

namespace cowsim::infiniband {

std::string Transmitter::creditsText(Cycles now, int lanes) const
{
    Transmitter settled = *this;
    std::string text;
    for (int lane = 0; lane < lanes; ++lane)
        text += (lane == 0 ? "" : " ") + std::to_string(settled.creditsAt(now, lane));
    return text;
}

std::string Transmitter::describe(Cycles now, int lanes) const
{
    if (down)
        return "failed";
    const std::string state = busyUntil > now ? "sending" : lacksCredits ? "out of credits" : "idle";
    if (needsNoCredits())
        return state + "; a host needs no credits";
    return state + "; credits " + creditsText(now, lanes) + " of " + std::to_string(capacity) + " a lane";
}

void Transmitter::display(Context& context, int port, int lanes) const
{
    if (!connected())
        return;
    displayStopped(context, port, lacksCredits);
    context.displayLink(port, "tt", 0, describe(context.now(), lanes));
    if (down)
        context.displayLink(port, "ls", 2, "d");
    if (!needsNoCredits() || down) {
        context.displayLink(port, "t", 0, down ? "failed" : creditsText(context.now(), lanes));
        context.displayLink(port, "t", 1, "l");
    }
}

} // namespace cowsim::infiniband
