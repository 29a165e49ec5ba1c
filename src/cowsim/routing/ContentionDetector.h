#pragma once

#include "cowsim/net/Measured.h"
#include "cowsim/routing/Detector.h"

namespace cowsim {

/// The detector of Flich et al.: a running mean of how much longer than its length a packet takes to leave.
class ContentionDetector : public Detector, public Measured {
public:
    void initialize(Stage stage) override;

    bool isCongested() const override { return congested; }
    void packetSent(Cycles injectionDelay, Flits length) override;
    void restart() override;

    void openWindow(Cycles /*now*/) override { measuring = true; }
    void closeWindow(Cycles /*now*/) override { measuring = false; }

private:
    double smoothed(double slowdown) const;

    double riseWeight = 0;
    double fallWeight = 0;
    double onThreshold = 0;
    double offThreshold = 0;
    double coefficient = 1;
    bool congested = false;
    bool measuring = false;
    Signal coefficientSignal;
    Signal congestedSignal;
};

} // namespace cowsim
