#include "cowsim/hosts/HostResources.h"

#include "cowsim/kernel/Registry.h"

namespace cowsim {

COWSIM_MODEL(HostResources);

void HostResources::initialize(Stage stage)
{
    if (stage != Stage::Configure)
        return;
    callCost = timeParameter("callCost");
    sendPacketCost = timeParameter("sendPacketCost");
    receivePacketCost = timeParameter("receivePacketCost");
    copyByteCost = byteTimeParameter("copyByteCost");
    interruptCost = timeParameter("interruptCost");
    collectiveCost = timeParameter("collectiveCost");
    reduceByteCost = doubleParameter("reduceByteCost", 0, 1e-6) * 1e12;
    busSetupTime = timeParameter("busSetupTime");
    busByteTime = byteTimeParameter("busByteTime");
    windowStart = context().warmupPeriod() * context().cycleLength();
    cores.assign(intParameter("cores", 1, 1024), {Server(windowStart)});
    bus = Server(windowStart);
}

Picoseconds HostResources::work(Picoseconds from, int core, Cause cause, Picoseconds duration)
{
    return coreAt(core).server.reserve(now(), from, cause, duration);
}

Picoseconds HostResources::transfer(Picoseconds from, std::int64_t bytes)
{
    return bus.reserve(now(), from, Cause::Transfer, busSetupTime + timeFor(bytes, busByteTime));
}

void HostResources::finish()
{
    const Picoseconds window = now() - windowStart;
    if (window <= 0)
        return;
    const auto recordShare = [&](const char* name, Picoseconds busy, std::size_t servers) {
        const double available = static_cast<double>(window) * static_cast<double>(servers);
        context().recordScalar(name, static_cast<double>(busy) / available, "");
    };
    const auto busyWith = [&](Cause cause) {
        Picoseconds busy = 0;
        for (const Core& core : cores)
            busy += core.server.busyTime(now(), cause);
        return busy;
    };

    Picoseconds spinning = 0;
    for (const Core& core : cores) {
        if (!core.spins)
            continue;
        spinning += window;
        for (std::size_t cause = 0; cause < causeCount; ++cause)
            spinning -= core.server.busyTime(now(), static_cast<Cause>(cause));
    }

    const std::pair<const char*, Picoseconds> causes[] = {
        {"cpuCalls", busyWith(Cause::Call)},        {"cpuProtocol", busyWith(Cause::Protocol)},
        {"cpuCopies", busyWith(Cause::Copy)},       {"cpuInterrupts", busyWith(Cause::Interrupt)},
        {"cpuComputing", busyWith(Cause::Compute)}, {"cpuPolling", busyWith(Cause::Poll) + spinning},
    };
    Picoseconds total = 0;
    for (const auto& [name, busy] : causes) {
        recordShare(name, busy, cores.size());
        total += busy;
    }
    recordShare("cpuUse", total, cores.size());
    recordShare("busUse", bus.busyTime(now(), Cause::Transfer), 1);
}

} // namespace cowsim
