#include "cowsim/kernel/Registry.h"
#include "cowsim/myrinet/ItbFirmware.h"

#include <algorithm>

namespace cowsim {

/// Keeps the pools from growing in overload. A NIC in which packets pile up asks for a hold, in a byte
/// of each packet that it sends; whoever sees the byte holds back its own packets, and passes it on.
class HoldingFirmware : public ItbFirmware {
public:
    void initialize(Stage stage) override
    {
        ItbFirmware::initialize(stage);
        if (stage != Stage::Configure)
            return;
        pilePackets = intParameter("pilePackets", 1, 1'000'000);
        pileDelay = cyclesParameter("pileDelay");
        holdTime = cyclesParameter("holdTime", 1);
        trickle = intParameter("trickle", 1, 1'000'000);
        ownShare = intParameter("ownShare", 1, 1'000'000);
    }

    bool markerArrived(Cycles now, int port, Packet& packet, Flits length) override
    {
        hear(now, packet);
        return ItbFirmware::markerArrived(now, port, packet, length);
    }

    std::optional<Transit> reinject(Cycles now, int port, bool localWaits) override
    {
        const bool piledUp =
            waiting[port].size() >= pilePackets && now - waiting[port].front().ready >= pileDelay;
        if (piledUp)
            holdEnd = now + holdTime;
        // Or the host with the longest queue would never send.
        if (localWaits && now >= hostsTurn)
            return std::nullopt;
        const std::optional<Transit> first = ItbFirmware::reinject(now, port, localWaits);
        passOn(now, *first->packet);
        return first;
    }

    bool pacesHost() const override { return true; }
    Cycles nextLocal() const override { return std::min(holdEnd, trickleTurn); }

    void localLeaves(Cycles now, Packet& packet) override
    {
        const Cycles linkTime = packet.wireLength + packetOverhead;
        trickleTurn = now + trickle * linkTime;
        hostsTurn = now + ownShare * linkTime;
        passOn(now, packet);
    }

    void localArrived(Cycles now, const Packet& packet) override { hear(now, packet); }
    void restart() override { holdEnd = trickleTurn = hostsTurn = 0; }

private:
    static constexpr Cycles wholeHold = 255;
    /// Stands for the routing delay, for which a packet holds a link besides its length.
    static constexpr Flits packetOverhead = 24;

    void hear(Cycles now, const Packet& packet)
    {
        if (packet.notice > 0)
            holdEnd = std::max(holdEnd, now + holdTime * packet.notice / wholeHold);
    }

    /// What is left of the hold, rounded down, so that it dies out when nobody renews it.
    void passOn(Cycles now, Packet& packet) const
    {
        packet.notice = static_cast<std::uint8_t>(std::max<Cycles>(holdEnd - now, 0) * wholeHold / holdTime);
    }

    std::int64_t pilePackets = 0;
    Cycles pileDelay = 0;
    Cycles holdTime = 0;
    std::int64_t trickle = 0;
    std::int64_t ownShare = 0;
    Cycles hostsTurn = 0;
    Cycles holdEnd = 0;
    Cycles trickleTurn = 0;
};

COWSIM_MODEL(HoldingFirmware);

} // namespace cowsim
