#include "cowsim/stats/PacketLog.h"

#include "cowsim/io/TextFile.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace cowsim {

PacketLog::PacketLog(std::string itsDeliveryFile, std::string itsTraceFile)
    : deliveryFile(std::move(itsDeliveryFile)), traceFile(std::move(itsTraceFile))
{
}

void PacketLog::injected(const Packet& packet)
{
    if (!traceFile.empty())
        injections.push_back({packet.created, packet.id,
                              std::to_string(packet.source) + ',' + std::to_string(packet.destination) + ',' +
                                  std::to_string(packet.payloadBytes) + ',' + formatRoute(packet.route)});
}

void PacketLog::delivered(const Packet& packet, Cycles now)
{
    if (!deliveryFile.empty())
        deliveries.push_back({packet.id, packet.injected, now});
}

void PacketLog::write()
{
    if (!traceFile.empty())
        writeTrace();
    if (!deliveryFile.empty())
        writeDeliveries();
}

/// Also renumbers the deliveries in the order of this trace, as a replay of it will.
void PacketLog::writeTrace()
{
    std::sort(injections.begin(), injections.end(), [](const Injection& left, const Injection& right) {
        return std::tie(left.created, left.id) < std::tie(right.created, right.id);
    });
    AtomicFile file(traceFile);
    file.out() << "cycle,source,destination,bytes,route\n";
    std::unordered_map<std::int64_t, std::int64_t> rowOf;
    for (const Injection& injection : injections) {
        file.out() << injection.created << ',' << injection.traceRow << '\n';
        if (!deliveries.empty())
            rowOf.emplace(injection.id, rowOf.size());
    }
    file.commit();
    for (Times& times : deliveries)
        times.id = rowOf.at(times.id);
}

void PacketLog::writeDeliveries()
{
    std::sort(deliveries.begin(), deliveries.end(), [](const Times& left, const Times& right) {
        return std::tie(left.id, left.injected, left.delivered) <
               std::tie(right.id, right.injected, right.delivered);
    });
    AtomicFile file(deliveryFile);
    file.out() << "packet,injected,delivered\n";
    for (const Times& times : deliveries)
        file.out() << times.id << ',' << times.injected << ',' << times.delivered << '\n';
    file.commit();
}

} // namespace cowsim
