#include "cowsim/kernel/Registry.h"
#include "cowsim/myrinet/Firmware.h"
#include "cowsim/net/Measured.h"

#include <algorithm>
#include <limits>

namespace cowsim {

class ItbFirmware : public Firmware, public Measured {
public:
    void initialize(Stage stage) override
    {
        if (stage != Stage::Configure)
            return;
        const double seconds =
            (doubleParameter("detectionDelay", 0, 1) + doubleParameter("reinjectionDelay", 0, 1)) *
            doubleParameter("slowdown", 1e-6, 1e5);
        if (toPicoseconds(seconds) < context().cycleLength())
            refuse("detectionDelay", "and reinjectionDelay must add up to at least one cycle");
        transitDelay = toCycles(seconds);
        overflowDelay = cyclesParameter("overflowDelay");
        poolSize = intParameter("poolSize", 0, std::numeric_limits<std::int64_t>::max());
        if (context().hasDisplay())
            context().watch("pool", [this] {
                return std::to_string(occupancy) + " of " + std::to_string(poolSize) + " B";
            });
    }

    Placement store(Flits length) override
    {
        if (occupancy + length > poolSize) {
            ++overflowCount;
            return {false, overflowDelay};
        }
        changeOccupancy(length);
        peak = std::max(peak, occupancy);
        return {true, transitDelay};
    }

    void release(Flits length) override { changeOccupancy(-length); }
    std::int64_t overflows() const override { return overflowCount; }
    std::int64_t peakOccupancy() const override { return peak; }

    void openWindow(Cycles /*now*/) override
    {
        overflowCount = 0;
        peak = occupancy;
        occupancySignal = context().signal("poolOccupancy");
        changeOccupancy(0);
    }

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

COWSIM_MODEL(ItbFirmware);

} // namespace cowsim
