#pragma once

#include "cowsim/kernel/Drawn.h"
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
    double meanBytes() const override
    {
        return shortBytes.mean() + longShare * (longBytes.mean() - shortBytes.mean());
    }
    bool isEndless() const override { return endless; }
    double burstCycles() const override { return schedule.duty < 1 ? schedule.meanBurst : 0; }

    void halt() override;
    void restart(Cycles start, double load) override;

private:
    /// When messages are created, and how long they are.
    struct Generator {
        Arrivals arrivals;
        Random lengths;
        Random gaps; ///< these two in place of `arrivals`, if `interval` is set
        double time = 0;
    };

    void prepareAll();
    void configure(Drawn::Means& means);
    void configureInterval(Drawn::Means& means);
    double nextByInterval(Generator& from) const;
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
    double longShare = 0;
    double intervalCycles =
        0; ///< in a second of `interval`, which a search stretches; 0 for Poisson arrivals
    int hosts = 0;
    bool prepared = false;
    bool endless = false;
    Drawn shortBytes;
    Drawn longBytes;
    Drawn interval;
    RateSchedule schedule;
};

} // namespace cowsim
