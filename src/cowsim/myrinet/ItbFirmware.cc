#include "cowsim/myrinet/ItbFirmware.h"

#include "cowsim/kernel/Registry.h"

#include <algorithm>
#include <limits>

namespace cowsim {

COWSIM_MODEL(ItbFirmware);

void ItbFirmware::initialize(Stage stage)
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
        context().watch(
            "pool", [this] { return std::to_string(occupancy) + " of " + std::to_string(poolSize) + " B"; });
}

Firmware::Placement ItbFirmware::store(Flits length)
{
    if (occupancy + length > poolSize) {
        ++overflowCount;
        return {false, overflowDelay};
    }
    changeOccupancy(length);
    peak = std::max(peak, occupancy);
    return {true, transitDelay};
}

void ItbFirmware::openWindow(Cycles /*now*/)
{
    overflowCount = 0;
    peak = occupancy;
    occupancySignal = context().signal("poolOccupancy");
    changeOccupancy(0);
}

} // namespace cowsim
