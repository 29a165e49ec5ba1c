#pragma once

#include "cowsim/myrinet/TrafficSource.h"
#include "cowsim/traffic/Arrivals.h"
#include "cowsim/traffic/Pattern.h"

namespace cowsim {

/// Draws each message only when the NIC has taken the one before.
class SyntheticSource : public TrafficSource {
public:
    /// In flits/ns/host; several hundred times what a link carries.
    static constexpr double highestLoad = 100;

    void initialize(Stage stage) override;
    const LocalMessage* peek() override { return oldest.created == never ? nullptr : &oldest; }
    void pop() override;
    Volume createdBy(Cycles now) const override;
    double meanBytes() const override { return shortBytes + longShare * (longBytes - shortBytes); }

    /// Drops the backlog and falls silent.
    void halt();
    /// Replays the random streams from a later cycle on, at another load.
    void restart(Cycles start, double load);

private:
    /// When messages are created, and how long they are.
    struct Generator {
        Arrivals arrivals;
        Random lengths;
    };

    void configure();
    double messagesPerCycle(double load) const;
    void rewind(Cycles start, double load);
    void draw(Generator& from, LocalMessage& message) const;
    void drawOldest();

    LocalMessage oldest{never};
    Generator generator;
    Random destinations;
    Pattern pattern;
    Volume taken;
    Cycles origin = 0;
    Flits shortBytes = 0;
    Flits longBytes = 0;
    double longShare = 0;
    int hosts = 0;
    RateSchedule schedule;
};

} // namespace cowsim
