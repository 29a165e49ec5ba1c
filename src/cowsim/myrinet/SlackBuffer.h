#pragma once

#include "cowsim/net/Packet.h"

#include <algorithm>
#include <cstdint>

namespace cowsim {

struct FlowMarks {
    Flits stop = 0;
    Flits go = 0;
};

/// The flit counts of one switch input. Between two symbols, flits come and go at one a cycle or not
/// at all, so the counts can be brought forward over any stretch, and the next cycle that breaks the
/// pattern can be computed.
struct SlackBuffer {
    Cycles synced = 0; ///< the counts cover the cycles before this one
    Cycles ready = 0;  ///< when the granted output can take the first flit
    Flits fill = 0;
    Flits toArrive = 0; ///< of the newest packet
    Flits toSend = 0;   ///< of the packet that holds an output
    bool arrivalsPaused = false;
    bool saidPause = false; ///< to the next node
    bool saidStop = false;  ///< to the previous one

    Flits arriving() const { return arrivalsPaused ? 0 : toArrive; }
    Cycles firstDeparture() const { return std::max(synced, ready); }

    Flits arrivedBefore(Cycles now) const
    {
        return static_cast<Flits>(std::min<Cycles>(arriving(), now - synced));
    }

    Flits sentBefore(Cycles now) const
    {
        return static_cast<Flits>(std::clamp<Cycles>(now - firstDeparture(), 0, saidPause ? 0 : toSend));
    }

    /// Passes over cycles in which nothing is due.
    void advanceTo(Cycles now)
    {
        const Flits arrived = arrivedBefore(now);
        const Flits sent = sentBefore(now);
        fill += arrived - sent;
        toArrive -= arrived;
        toSend -= sent;
        synced = now;
    }

    /// The next cycle in which a symbol must go out, if none comes in and the output stays as it is.
    Cycles nextSymbol(FlowMarks marks, bool outputStopped) const
    {
        const Cycles inflow = arriving();
        const bool draining = toSend > 0 && !saidPause;
        const Cycles start = draining ? firstDeparture() : never;
        if (!saidStop && fill + std::min(inflow, start - synced) > marks.stop)
            return synced + marks.stop - fill;
        if (!draining || outputStopped)
            return start;
        const Cycles inSight = fill + inflow;
        if (saidStop && inSight - marks.go < toSend)
            return start + inSight - marks.go;
        return inSight < toSend ? start + inSight : never;
    }

    /// The cycle after the tail leaves, if nothing intervenes.
    Cycles freeAt() const { return saidPause ? never : firstDeparture() + toSend; }
};

} // namespace cowsim
