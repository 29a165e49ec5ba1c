#pragma once

#include "cowsim/infiniband/WirePacket.h"
#include "cowsim/kernel/Context.h"
#include "cowsim/net/LinkMeter.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace cowsim::infiniband {

/// The sending end of a link, in a switch or a NIC: when it is free, and its credits for each lane.
///
/// Credits that nobody waits for need no event. The far end books them here with their time of arrival,
/// and they count from that time on.
class Transmitter {
public:
    static constexpr std::int32_t unlimited = std::numeric_limits<std::int32_t>::max();

    /// `laneBlocks` is `unlimited` towards a host.
    void connect(double rate, std::int32_t laneBlocks)
    {
        gbps = rate;
        capacity = laneBlocks;
        credits.fill(laneBlocks);
    }

    /// From now on it takes packets at its rate, without credits, and its owner drops them.
    void fail(Cycles now)
    {
        connect(gbps, unlimited);
        setStarved(now, false);
        down = true;
    }

    bool isDown() const { return down; }
    bool connected() const { return gbps > 0; }
    bool needsNoCredits() const { return capacity == unlimited; }
    double rate() const { return gbps; }
    std::int32_t laneBlocks() const { return capacity; }
    Cycles freeAt() const { return busyUntil; }
    bool starved() const { return lacksCredits; }

    Cycles timeOf(std::int32_t wireBytes) const
    {
        // A rate such as FDR's 600/11 is not exact as a double, and must not round a whole time up.
        constexpr double almostOne = 1 - 1e-6;
        return static_cast<Cycles>(wireBytes * 8000.0 / gbps + almostOne);
    }

    std::int32_t creditsAt(Cycles now, int lane)
    {
        settle(now);
        return credits[lane];
    }

    void start(Cycles now, WirePacket& packet, int lane)
    {
        assert(now >= busyUntil && credits[lane] >= packet.blocks);
        if (!needsNoCredits())
            credits[lane] -= packet.blocks;
        setStarved(now, false);
        busyUntil = now + packet.duration;
        if (!down) {
            meter.packetStarted(packet.duration);
            sendsUntil = busyUntil;
        }
        packet.lane = static_cast<std::uint8_t>(lane);
    }

    void setStarved(Cycles now, bool starving)
    {
        if (starving == lacksCredits)
            return;
        lacksCredits = starving;
        if (starving)
            meter.stopArrived(now);
        else
            meter.goArrived(now);
    }

    void addCredits(int lane, std::int32_t blocks)
    {
        credits[lane] += down ? 0 : blocks;
        assert(credits[lane] <= capacity);
    }

    /// False if these credits have to come as a message.
    bool book(Cycles now, Cycles arrival, int lane, std::int32_t blocks)
    {
        settle(now);
        if (lacksCredits || bookedCount == booked.size())
            return false;
        booked[bookedCount++] = {arrival, blocks, lane};
        firstBooked = std::min(firstBooked, arrival);
        return true;
    }

    /// When a starved port must look again, unless a message comes first.
    Cycles nextBookedCredits() const { return firstBooked; }

    /// The monitor takes its first reading before the port is connected.
    PortReading read(Cycles now, std::int64_t bufferBytes) const
    {
        return meter.read(now, unsentAfter(now), lacksCredits, bufferBytes);
    }
    void openWindow(Cycles now) { meter.open(now, unsentAfter(now), lacksCredits); }
    LinkUse closeWindow(Cycles now, Cycles length) const
    {
        return meter.close(now, length, unsentAfter(now), lacksCredits);
    }

    /// For watches and tooltips.
    std::string describe(Cycles now, int lanes) const;
    /// Writes the credits of each lane beside the cable, which is red while the port is starved.
    void display(Context& context, int port, int lanes) const;

private:
    struct Booking {
        Cycles arrival;
        std::int32_t blocks;
        std::int32_t lane;
    };

    void settle(Cycles now)
    {
        if (firstBooked > now)
            return;
        firstBooked = never;
        for (std::size_t place = bookedCount; place-- > 0;) {
            if (booked[place].arrival > now)
                firstBooked = std::min(firstBooked, booked[place].arrival);
            else {
                addCredits(booked[place].lane, booked[place].blocks);
                booked[place] = booked[--bookedCount];
            }
        }
    }

    std::string creditsText(Cycles now, int lanes) const;
    Cycles unsentAfter(Cycles now) const { return std::max<Cycles>(0, sendsUntil - now - 1); }

    Cycles busyUntil = 0;
    Cycles firstBooked = never;
    Cycles sendsUntil = 0; ///< as busyUntil, while the cable works
    double gbps = 0;
    LinkMeter meter;
    std::int32_t capacity = 0;
    bool lacksCredits = false;
    bool down = false;
    std::uint8_t bookedCount = 0;
    std::array<Booking, 3> booked{};
    std::array<std::int32_t, maxLanes> credits{};
};

} // namespace cowsim::infiniband
