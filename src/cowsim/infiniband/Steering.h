#pragma once

#include "cowsim/infiniband/WirePacket.h"
#include "cowsim/kernel/Random.h"

namespace cowsim::infiniband {

/// What a switch knows of its own outputs, before any packet of this instant has started. In credit blocks.
class OutputQueues {
public:
    virtual ~OutputQueues() = default;

    virtual int laneCount() const = 0;
    /// The packets that wait here for a lane, and the credits that it has out.
    virtual std::int64_t load(int port, int lane) = 0;
    /// The credits that remain once all those packets have started; negative if they lack some, and
    /// far below that on a cable that has failed.
    virtual std::int64_t room(int port, int lane) = 0;
    /// The switch's own stream.
    virtual Random& random() = 0;

    std::int64_t portLoad(int port)
    {
        std::int64_t total = 0;
        for (int lane = 0; lane < laneCount(); ++lane)
            total += load(port, lane);
        return total;
    }
};

/// A routing that the switches carry out, for packets that leave their host without a route.
class Steering {
public:
    virtual ~Steering() = default;

    /// The packet has used up `ownRoute`, which is empty at its first switch. Appends at least one step.
    /// At the first switch it may append none, and is asked again one packet's time later.
    virtual void steer(WirePacket& packet, OutputQueues& outputs) const = 0;
};

/// A path selector that leaves the routes to the switches.
class SteeringSource {
public:
    virtual ~SteeringSource() = default;

    virtual const Steering& steering() const = 0;
};

} // namespace cowsim::infiniband
