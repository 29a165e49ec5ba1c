#pragma once

#include "cowsim/net/SteerableSource.h"
#include "cowsim/traffic/Arrivals.h"
#include "cowsim/traffic/Pattern.h"

namespace cowsim {

/// Draws each message only when the NIC has taken the one before.
class SyntheticSource : public SteerableSource {
public:
    void initialize(Stage stage) override;
    const LocalMessage* peek() override { return oldest.created == never ? nullptr : &oldest; }
    void pop() override;
    Volume createdBy(Cycles now) const override;
    double meanBytes() const override { return shortBytes + longShare * (longBytes - shortBytes); }

    void halt() override;
    void restart(Cycles start, double load) override;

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
