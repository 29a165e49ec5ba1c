#include "cowsim/apps/ranks/Stuck.h"

#include "cowsim/apps/collectives/Algorithm.h"

namespace cowsim::ranks {
namespace {

constexpr std::size_t mostRanksNamed = 16;

struct Wait {
    Address address;
    bool toSend = false;
    int count = 0;
};

std::string describeWait(const Wait& wait, bool peerHasEnded)
{
    if (wait.count == 0)
        return "has operations that wait for each other";
    const std::string peer =
        wait.address.peer == anySource ? "any rank" : "rank " + std::to_string(wait.address.peer);
    return "waits for " + (wait.toSend ? peer + " to receive its message" : "a message from " + peer) +
           describeTag(wait.address) + (peerHasEnded ? ", but that rank has ended" : "") +
           (wait.count > 1 ? " (and for " + std::to_string(wait.count - 1) + " more)" : "");
}

} // namespace

std::string describeTag(const Address& address)
{
    if (address.inCollective()) {
        const collectives::Algorithm& algorithm = collectives::algorithms()[address.tag];
        return " in " + algorithm.collective + ":" + algorithm.name;
    }
    return (address.tag == anyTag ? " with any tag"
                                  : " with tag " + std::to_string(static_cast<std::uint32_t>(address.tag))) +
           (address.context > 0 ? " in group " + std::to_string(address.context / 2) : "");
}

std::string describeStuckRanks(Program& program, const Matcher& matcher,
                               const std::function<bool(Handle)>& senderWaits)
{
    std::map<int, Wait> waits;
    const auto note = [&](int rank, const Address& address, bool toSend) {
        if (Wait& wait = waits[rank]; wait.count++ == 0)
            wait = {address, toSend, 1};
    };
    for (int rank = 0; rank < program.ranks(); ++rank) {
        if (program.holdsBack(rank))
            waits[rank] = {};
        for (const Matcher::Waiting& receive : matcher.receivesOf(rank))
            note(rank, receive.address, false);
    }
    // A send that nothing follows holds nobody up.
    for (int rank = 0; rank < program.ranks(); ++rank)
        for (const auto& [address, message] : matcher.messagesFor(rank))
            if (waits.count(address.peer) > 0 && senderWaits(message))
                note(address.peer, {rank, address.tag, address.context}, true);
    if (waits.empty())
        return "";

    std::string report = "deadlock among the ranks: " + std::to_string(waits.size()) + " of " +
                         std::to_string(program.ranks()) + " can never go on";
    std::size_t named = 0;
    for (const auto& [rank, wait] : waits) {
        if (named++ == mostRanksNamed)
            return report + "\n  and " + std::to_string(waits.size() - mostRanksNamed) + " more";
        const int peer = wait.address.peer;
        report += "\n  rank " + std::to_string(rank) + " " +
                  describeWait(wait, peer != anySource && waits.count(peer) == 0);
    }
    return report;
}

} // namespace cowsim::ranks
