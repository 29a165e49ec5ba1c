#pragma once

#include "cowsim/myrinet/Firmware.h"
#include "cowsim/net/Endpoint.h"

#include <string>
#include <vector>

namespace cowsim {

/// The link interface of a Myrinet card. Like a switch, it runs only the cycles in which something changes.
class alignas(cacheLine) Nic : public Endpoint {
public:
    void initialize(Stage stage) override;
    void receive(Cycles now, int port, const Message& message) override;
    void decide(Cycles now) override;
    void sourceChanged() override;
    void refreshDisplay() override;
    const char* messageName(int port, const Message& message) const override;
    void openWindow(Cycles now) override;
    void closeWindow(Cycles now) override;
    std::optional<PortReading> readPort(int index, Cycles now) const override;
    void restart(const BaselineRouter* standIn) override;
    TransitUse transitUse() const override { return {firmware->overflows(), firmware->peakOccupancy()}; }

    const Firmware& transitFirmware() const { return *firmware; }

private:
    enum Timer : std::int16_t { CycleTimer, TailTimer };
    enum class Incoming : std::uint8_t { ForThisHost, MarkerDue, IntoPool, IntoHostMemory };
    enum class Outgoing : std::uint8_t { Nothing, Local, FromPool, FromHostMemory };

    struct alignas(cacheLine) Port {
        Cycles synced = 0; ///< the counts cover the cycles before this one
        Flits toArrive = 0;
        Flits toSend = 0;
        Incoming incoming = Incoming::ForThisHost;
        Outgoing outgoing = Outgoing::Nothing;
        bool arrivalsPaused = false;
        bool stopped = false;
        bool saidPause = false;
        bool cutThrough = false; ///< the packet being sent is the one that is arriving
        bool works = false;
        Flits sendLength = 0;
        std::int32_t cableDelay = 0;
        Packet* arriving = nullptr;
        Cycles receiveWake = never;
        Cycles sendWake = never;
        Cycles transitReady = never; ///< as the firmware last said
        Outlet outlet;
        std::int64_t sendingId = 0;
        Cycles delayFrom = 0; ///< where the injection delay of the packet being sent begins
        LinkMeter meter;

        Flits sentBefore(Cycles now) const;
        void advanceTo(Cycles now);
    };

    void pullFromSource(Cycles now);
    bool latch(Cycles now, int index, const Message& message);
    void deliverTails(Cycles now, int count);
    void runCycle(Cycles now, int count);
    [[gnu::noinline]] void decideOnSeveralPorts(Cycles now);
    [[gnu::noinline]] void runCycleOnOnePort(Cycles now);
    void finishSending(Cycles now, Port& port);
    void receiveFlit(Cycles now, int index);
    void takePacket(Cycles now, int index);
    [[gnu::noinline]] Packet* takeFromFirmware(Cycles now, int index, bool localWaits);
    [[gnu::noinline]] Packet& buildLocalPacket(Cycles now, int index);
    void sendFlit(int index);
    bool localMayUse(int index) const;
    [[gnu::noinline]] bool isHeldBack(Cycles now);
    Cycles nextSendWake(int index) const;
    void wakeAt(Cycles& timer, Cycles wake, Timer kind);
    std::string describePort(int index) const;

    bool hasOnePort = false;
    bool selectorObserves = false;
    bool delayFromCreation = false;
    bool firmwarePaces = false;
    bool onlyTailsDue = true; ///< in this cycle
    std::vector<Port> ports;
    Flits trailer = 0;
    const LocalMessage* nextLocal = nullptr;
    Cycles sourceWake = never;
    Cycles heldUntil = 0; ///< by the firmware
    Firmware* firmware = nullptr;
    Cycles windowStart = 0;
};

} // namespace cowsim
