// What a crossbar tells of its packets. None of it runs unless somebody listens.

#include "cowsim/myrinet/Crossbar.h"

#include <utility>

namespace cowsim {
namespace {

std::string packetName(std::int64_t id)
{
    return "packet " + std::to_string(id);
}

} // namespace

Crossbar::PortStory& Crossbar::storyOf(int port)
{
    stories.resize(inputs.size());
    return stories[port];
}

void Crossbar::tellArrival(Cycles now, int port, const Worm& worm)
{
    const std::int64_t id = worm.packet->id;
    const SlackBuffer& buffer = inputs[port].buffer;
    const bool behind = buffer.fill + buffer.arrivedBefore(now) > buffer.sentBefore(now) ||
                        inputs[port].phase == Phase::Requesting;
    tell(LogLevel::Detail, id, [&] {
        return "the head of " + packetName(id) + " is at input " + std::to_string(port) + ", for output " +
               std::to_string(worm.output) +
               (behind ? "; it waits behind " + packetName(storyOf(port).lastArrived) : "");
    });
    storyOf(port).lastArrived = id;
}

void Crossbar::tellWaits(int port)
{
    const std::int64_t holder = storyOf(port).holder;
    for (int input = outputs[port].firstRequest; input != nobody; input = inputs[input].nextRequest) {
        const std::int64_t id = inputs[input].worms.front().packet->id;
        if (std::exchange(storyOf(input).waitsFor, holder) != holder)
            tell(LogLevel::Detail, id, [&] {
                return packetName(id) + " waits for " + packetName(holder) + ", which holds output " +
                       std::to_string(port);
            });
    }
}

void Crossbar::tellGrant(Cycles now, int port, const Worm& worm)
{
    const std::int64_t id = worm.packet->id;
    storyOf(worm.output).holder = id;
    storyOf(port).waitsFor = nobody;
    tell(LogLevel::Detail, id, [&] {
        return packetName(id) + " gets output " + std::to_string(worm.output) + ", and is routed by cycle " +
               std::to_string(now + routingDelay);
    });
}

void Crossbar::tellPause(int port, bool paused)
{
    const std::int64_t id = storyOf(port).holder;
    tell(LogLevel::Detail, id, [&] {
        const std::string subject = packetName(id) + " on output " + std::to_string(port);
        if (!paused)
            return subject + " moves again";
        return subject + (outputs[port].stopped ? " waits: the next switch's buffer is full (STOP)"
                                                : " waits for its own flits to catch up");
    });
}

} // namespace cowsim
