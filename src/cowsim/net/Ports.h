#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/net/Route.h"

#include <string>

namespace cowsim {

/// The delay of the cable that brings flits to a port; 0 where there is none.
inline Cycles incomingDelay(const Context& context, int port)
{
    const Link link = context.link(port);
    if (link.peer == nullptr)
        return 0;
    if (link.delay < 1)
        throw InputError(context.path(),
                         "the cable on port " + std::to_string(port) + " must take at least one cycle");
    return link.peer->context().link(link.peerPort).delay;
}

inline int checkedPortCount(const Context& context)
{
    if (context.portCount() > maxPorts)
        throw InputError(context.path(), "has more than the limit of " + std::to_string(maxPorts) + " ports");
    return context.portCount();
}

/// Draws the cable that leaves a port red and thick while its sender is stopped.
inline void displayStopped(Context& context, int port, bool stopped)
{
    if (context.link(port).peer == nullptr)
        return;
    context.displayLink(port, "ls", 0, stopped ? "red" : "");
    context.displayLink(port, "ls", 1, stopped ? "3" : "");
}

} // namespace cowsim
