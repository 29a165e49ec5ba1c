#pragma once

#include "cowsim/kernel/Calendar.h"

#include <vector>

namespace cowsim::embedded {

/// What the embedded kernel has yet to do. Components add to it themselves, which spares each event a call
/// through their Context, and the wait for that Context's memory.
struct Agenda {
    void requestDecision(Component* component)
    {
        // As push_back(), whose check of the capacity compilers will not inline.
        if (decidersEnd == deciders.end())
            makeRoom();
        *decidersEnd++ = component;
    }

    [[gnu::noinline, gnu::cold]] void makeRoom()
    {
        const auto due = decidersEnd - deciders.begin();
        deciders.resize(2 * due + 1);
        decidersEnd = deciders.begin() + due;
    }

    Cycles now = 0;
    Cycles firstOpenCycle = 0;    ///< for new events
    bool mayDecideAtOnce = false; ///< for the event in hand; see Component::decideSoon()
    std::vector<Component*> deciders;
    std::vector<Component*>::iterator decidersEnd = deciders.begin(); ///< of those that are due
    Calendar calendar;
};

} // namespace cowsim::embedded
