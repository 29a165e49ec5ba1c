// What a switch measures, shows and tells. None of it moves a packet.

#include "cowsim/infiniband/InfinibandSwitch.h"

namespace cowsim::infiniband {

void InfinibandSwitch::openWindow(Cycles now)
{
    windowStart = now;
    for (Port& port : ports)
        port.out.openWindow(now);
}

void InfinibandSwitch::closeWindow(Cycles now)
{
    const Signal linkUse = context().signal("linkUse");
    const Signal timeStopped = context().signal("timeStopped");
    const bool recordPorts = context().boolParameter("recordPorts");
    for (std::size_t port = 0; port < ports.size(); ++port) {
        if (!ports[port].out.connected())
            continue;
        const LinkUse use = ports[port].out.closeWindow(now, now - windowStart);
        emit(linkUse, use.sending);
        emit(timeStopped, use.stopped);
        if (recordPorts) {
            context().recordScalar("linkUse[" + std::to_string(port) + "]", use.sending, "");
            context().recordScalar("timeStopped[" + std::to_string(port) + "]", use.stopped, "");
        }
    }
}

std::optional<PortReading> InfinibandSwitch::readPort(int port, Cycles now) const
{
    return ports[port].out.read(now, ports[port].waitingBytes);
}

std::string InfinibandSwitch::describePort(int port)
{
    std::string text = ports[port].out.describe(context().now(), lanes) + "; blocks waiting";
    for (int lane = 0; lane < lanes; ++lane)
        text += ' ' + std::to_string(requestsFor(port, lane).waitingBlocks);
    return text;
}

void InfinibandSwitch::refreshDisplay()
{
    for (int port = 0; port < static_cast<int>(ports.size()); ++port)
        ports[port].out.display(context(), port, lanes);
}

void InfinibandSwitch::tellArrival(const WirePacket& packet) const
{
    tell(LogLevel::Detail, packet.message->id, [&] {
        std::string text = "the head of " + packet.name() + " came to input " +
                           std::to_string(packet.inPort) + " on lane " + std::to_string(packet.lane) +
                           " in cycle " + std::to_string(packet.headArrived);
        if (!isFifo)
            return text;
        const Fifo& fifo = fifos[packet.inPort * lanes + packet.lane];
        if (const WirePacket* ahead = fifo.behind.empty() ? fifo.first : fifo.behind.last)
            return text + "; it waits behind " + ahead->name();
        return fifo.tailLeaves > context().now() ? text + "; it waits for the tail ahead of it to leave"
                                                 : text;
    });
}

void InfinibandSwitch::tellStart(const WirePacket& packet)
{
    stories.resize(ports.size());
    stories[portOf(packet.exit)] = {packet.name(), {}};
    tell(LogLevel::Detail, packet.message->id, [&] {
        if (ports[portOf(packet.exit)].out.isDown())
            return "drops " + packet.name() + ": the cable on output " + std::to_string(portOf(packet.exit)) +
                   " has failed";
        return packet.name() + " gets output " + std::to_string(portOf(packet.exit)) + " on lane " +
               std::to_string(packet.lane) + ", for " + std::to_string(packet.duration) + " cycles";
    });
}

/// Once for each packet that asks for the output, and each reason.
void InfinibandSwitch::tellWaits(Cycles now, int port)
{
    stories.resize(ports.size());
    PortStory& story = stories[port];
    if (ports[port].out.freeAt() <= now && !story.holder.empty())
        story = {};
    for (int lane = 0; lane < lanes; ++lane) {
        for (const LaneRequests::Queue& queue : requestsFor(port, lane).all()) {
            const WirePacket& packet = *queue.packets.first;
            if (std::find(story.toldToWait.begin(), story.toldToWait.end(), &packet) !=
                story.toldToWait.end())
                continue;
            story.toldToWait.push_back(&packet);
            tell(LogLevel::Detail, packet.message->id, [&] {
                const std::string output = "output " + std::to_string(port);
                if (!story.holder.empty())
                    return packet.name() + " waits for " + story.holder + ", which holds " + output;
                return packet.name() + " waits for credits: lane " + std::to_string(lane) + " behind " +
                       output + " is full";
            });
        }
    }
}

} // namespace cowsim::infiniband
