#pragma once

#include "cowsim/myrinet/Firmware.h"
#include "cowsim/net/Measured.h"

namespace cowsim {

/// Firmware with the paper's pool and delays: a packet that fits is ready Td + Tr after its marker.
class ItbFirmware : public Firmware, public Measured {
public:
    void initialize(Stage stage) override;
    Placement store(Flits length) override;
    void release(Flits length) override { changeOccupancy(-length); }
    std::int64_t overflows() const override { return overflowCount; }
    std::int64_t peakOccupancy() const override { return peak; }
    void openWindow(Cycles now) override;
    void closeWindow(Cycles /*now*/) override { occupancySignal = {}; }

private:
    void changeOccupancy(Flits flits)
    {
        occupancy += flits;
        emit(occupancySignal, static_cast<double>(occupancy));
    }

    Cycles transitDelay = 0;
    Cycles overflowDelay = 0;
    std::int64_t poolSize = 0;
    std::int64_t occupancy = 0;
    std::int64_t peak = 0;
    std::int64_t overflowCount = 0;
    Signal occupancySignal; ///< silent outside the window
};

} // namespace cowsim
