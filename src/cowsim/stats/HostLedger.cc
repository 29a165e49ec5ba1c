#include "cowsim/stats/HostLedger.h"

#include <algorithm>
#include <cmath>

namespace cowsim {

void HostLedger::openWindow(Cycles now, const std::vector<std::int64_t>& created)
{
    windowStart = now;
    openings.clear();
    for (std::size_t host = 0; host < created.size(); ++host) {
        accounts[host].received = {};
        openings.push_back({created[host], accounts[host].injected, accounts[host].ended});
    }
}

/// A queue that is served exactly as fast as it fills wanders by about the square root of its arrivals,
/// and has no mean. A stable one stays well below that, and empties now and then.
std::vector<HostLedger::Straggler>
HostLedger::stragglers(Cycles now, const std::vector<std::int64_t>& created, bool countNetwork) const
{
    constexpr double shortQueue = 20;
    std::vector<Straggler> found;
    for (std::size_t host = 0; host < created.size(); ++host) {
        const Account& account = accounts[host];
        const Opening& opening = openings[host];
        const std::int64_t arrivals = created[host] - opening.created;
        const std::int64_t sent = account.injected - opening.injected;
        const std::int64_t ended = account.ended - opening.ended;
        const double wander = std::sqrt(static_cast<double>(arrivals));
        const auto exceeds = [&](std::int64_t messages, double times) {
            return static_cast<double>(messages) > std::max(shortQueue, times * wander);
        };
        const bool neverEmpty = account.lastIdle < windowStart + (now - windowStart) / 2;
        const bool grows =
            (neverEmpty && exceeds(arrivals - sent, 3)) || (countNetwork && exceeds(sent - ended, 3));
        if (grows || (neverEmpty && exceeds(created[host] - account.injected, 1)))
            found.push_back({static_cast<int>(host), arrivals - ended, grows});
    }
    return found;
}

void HostLedger::record(const std::vector<Endpoint*>& nics) const
{
    for (std::size_t host = 0; host < openings.size(); ++host) {
        Context& nic = nics[host]->context();
        const Received& received = accounts[host].received;
        const auto messages = static_cast<double>(received.messages);
        const auto meanNs = [&](Cycles sum) {
            return received.messages == 0
                       ? std::nan("")
                       : static_cast<double>(sum) / messages * static_cast<double>(nic.cycleLength()) / 1000;
        };
        nic.recordScalar("messagesSent",
                         static_cast<double>(accounts[host].injected - openings[host].injected), "");
        nic.recordScalar("messagesReceived", messages, "");
        nic.recordScalar("receivedBytes", static_cast<double>(received.bytes), "B");
        nic.recordScalar("receivedLatency", meanNs(received.latency), "ns");
        nic.recordScalar("receivedTotalLatency", meanNs(received.totalLatency), "ns");
    }
}

} // namespace cowsim
