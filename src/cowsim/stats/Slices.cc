#include "cowsim/stats/Slices.h"

#include <algorithm>

namespace cowsim {

Slices::Slices(Context& itsMonitor, Cycles itsLength, const std::string& pairFile)
    : monitor(itsMonitor), length(itsLength)
{
    if (pairFile.empty())
        return;
    std::ostream& out = file.emplace(pairFile).out();
    out.precision(14);
    out << "start_ns,end_ns,source,destination,messages,bytes,latency_ns,total_latency_ns,blocking_ns,"
           "route\n";
}

void Slices::begin(Cycles now, const std::vector<Component*>& nodes)
{
    recordedUpTo = now + 1;
    if (length == 0)
        return;
    std::string unreadable;
    for (const Component* node : nodes) {
        Context& context = node->context();
        const auto* measured = dynamic_cast<const Measured*>(node);
        for (int port = 0; port < context.portCount(); ++port) {
            if (context.link(port).peer == nullptr)
                continue;
            const std::optional<PortReading> reading =
                measured != nullptr ? measured->readPort(port, now) : std::nullopt;
            const std::string index = '[' + std::to_string(port) + ']';
            if (reading)
                ports.push_back({&context, measured, port, context.declareVector("linkUse" + index, ""),
                                 context.declareVector("timeStopped" + index, ""),
                                 context.declareVector("bufferFill" + index, "B"), *reading});
            else if (unreadable.empty())
                unreadable = context.path();
        }
    }
    if (!unreadable.empty())
        monitor.warn("sampleInterval: the model of " + unreadable + " gives no vectors of its ports");
}

void Slices::delivered(Cycles now, const Packet& packet)
{
    if (!file)
        return;
    Pair& pair = pairs[{packet.source, packet.destination}];
    if (const std::pair order(now, packet.id); pair.sums.messages == 0 || order < pair.first) {
        pair.first = order;
        pair.route = packet.route;
    }
    pair.sums.add(Delivery(packet, now));
}

void Slices::close(Cycles now)
{
    const Cycles start = length == 0 ? recordedUpTo : std::max(recordedUpTo, now - now % length);
    const Cycles end = now + 1;
    const auto share = [&](Cycles cycles) {
        return std::min(1.0, static_cast<double>(cycles) / static_cast<double>(end - start));
    };
    for (Port& port : ports) {
        if (start > recordedUpTo)
            for (const int vector : {port.use, port.stopped, port.fill})
                port.context->recordVector(vector, start, 0);
        const PortReading reading = port.node->readPort(port.number, now).value_or(port.last);
        port.context->recordVector(port.use, end, share(reading.sending - port.last.sending));
        port.context->recordVector(port.stopped, end, share(reading.stopped - port.last.stopped));
        port.context->recordVector(port.fill, end, static_cast<double>(reading.bufferBytes));
        port.last = reading;
    }
    writePairs(start, end);
    recordedUpTo = end;
}

void Slices::writePairs(Cycles start, Cycles end)
{
    if (!file)
        return;
    const double cycleNs = static_cast<double>(monitor.cycleLength()) / 1000;
    for (const auto& [hosts, pair] : pairs) {
        const Sums& sums = pair.sums;
        file->out() << static_cast<double>(start) * cycleNs << ',' << static_cast<double>(end) * cycleNs
                    << ',' << hosts.first << ',' << hosts.second << ',' << sums.messages << ',' << sums.bytes
                    << ',' << sums.perMessage(sums.latency) * cycleNs << ','
                    << sums.perMessage(sums.totalLatency) * cycleNs << ','
                    << sums.perMessage(sums.latency - sums.wireTime - sums.itbTime) * cycleNs << ','
                    << formatRoute(pair.route) << '\n';
    }
    pairs.clear();
}

void Slices::finish(Cycles now)
{
    // A time limit on the edge of a slice runs one cycle of the next, which would show as a spike.
    if (now == recordedUpTo && now == monitor.timeLimit())
        ports.clear();
    if (now >= recordedUpTo)
        close(now);
    if (file)
        file->commit();
}

} // namespace cowsim
