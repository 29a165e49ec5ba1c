#pragma once

#include "cowsim/kernel/RingQueue.h"
#include "cowsim/myrinet/Arbiter.h"
#include "cowsim/myrinet/PortSet.h"
#include "cowsim/myrinet/SlackBuffer.h"
#include "cowsim/net/LinkMeter.h"
#include "cowsim/net/Measured.h"
#include "cowsim/net/SwitchNode.h"

#include <optional>
#include <string>
#include <vector>

namespace cowsim {

/// The data path of a wormhole switch. It runs a cycle exactly only for the inputs where a symbol
/// arrives or one is due, and sends each head as soon as it is granted, timed for when it will leave.
/// A worm that meets no other thus costs one event.
class alignas(cacheLine) Crossbar : public SwitchNode, public Measured {
public:
    /// An input that another waits for: the holder of the output it wants, or the one that stops it.
    struct Blocker {
        const Crossbar* crossbar;
        int port;
        bool acrossCable;
    };

    void initialize(Stage stage) override;
    void receive(Cycles now, int port, const Message& message) override;
    void decide(Cycles now) override;
    void refreshDisplay() override;
    const char* messageName(int port, const Message& message) const override;
    void openWindow(Cycles now) override;
    void closeWindow(Cycles now) override;
    std::optional<PortReading> readPort(int port, Cycles now) const override;
    void restart() override;
    std::optional<std::string> findDeadlock(const std::vector<SwitchNode*>& switches,
                                            Cycles now) const override;

    /// The input that must move before this one can. A cycle of these is a deadlock.
    std::optional<Blocker> blockedBy(int port, Cycles now) const;

protected:
    /// For subclasses: an output has been granted, and will be ready one routing delay from now.
    virtual void outputGranted(Cycles /*now*/, int /*input*/, int /*output*/, const Packet& /*packet*/) {}

private:
    using PortNumber = std::int16_t;
    static constexpr PortNumber nobody = -1;

    struct Worm {
        Packet* packet = nullptr;
        Flits length = 0;
        int output = 0;
    };

    enum class Phase : std::uint8_t { Idle, Requesting, Connected };

    struct alignas(cacheLine) Input {
        SlackBuffer buffer;
        Cycles wake = never;
        std::int32_t cableDelay = 0;
        PortNumber output = 0;
        PortNumber nextRequest = nobody; ///< for the same output
        Phase phase = Phase::Idle;
        RingQueue<Worm> worms; ///< those not yet granted an output
        Cycles stopSaidAt = 0;
        Flits capacity = 0;
    };

    /// A tail that nobody waits for has no event, so nothing frees an output: its time runs out.
    struct alignas(cacheLine) Output {
        Cycles freeAt = -1;        ///< as its owner's buffer last said
        PortNumber owner = nobody; ///< or the last one
        PortNumber firstRequest = nobody;
        PortNumber lastRequest = nobody;
        bool stopped = false;
        Outlet outlet;
        LinkMeter meter;

        bool isHeld(Cycles now) const { return freeAt > now; }
    };

    /// The packets at a port, by their ids.
    struct PortStory {
        std::int64_t lastArrived = nobody;
        std::int64_t waitsFor = nobody;
        std::int64_t holder = nobody;
    };

    void configure();
    void sizeBuffers();
    static Worm wormOf(const Message& head);
    [[gnu::noinline]] void latch(Cycles now, int port, const Message& message);
    void setStopped(Cycles now, int port, bool stopped);
    static void catchUp(Input& input, Cycles now);
    void latchHead(Cycles now, int port, const Worm& worm);
    static bool isClear(Cycles now, const Input& input, const Output& output);
    [[gnu::noinline]] void passHead(Cycles now);
    [[gnu::noinline]] void runDuePorts(Cycles now);
    void runCycle(Cycles now, int port, PortSet& dueOutputs);
    void request(int port);
    void arbitrate(Cycles now, int port);
    int takeWinner(int port);
    [[gnu::noinline]] int askArbiter(int port);
    void connect(Cycles now, int port, const Worm& worm);
    void scheduleWake(int port);
    void setWake(int port, Cycles wake);
    Flits unsentAfter(const Output& output, Cycles now) const;
    std::string describeInput(int port) const;
    PortStory& storyOf(int port);
    [[gnu::cold]] void tellArrival(Cycles now, int port, const Worm& worm);
    [[gnu::cold]] void tellWaits(int port);
    [[gnu::cold]] void tellGrant(Cycles now, int port, const Worm& worm);
    [[gnu::cold]] void tellPause(int port, bool paused);

    bool arbiterHearsAll = true;
    PortNumber heldInput = nobody; ///< of this cycle's first head, which is latched only if it has to be
    FlowMarks marks;
    Cycles routingDelay = 0;
    Worm heldWorm;
    PortSet dueInputs;
    std::vector<Input> inputs;
    std::vector<Output> outputs;
    Arbiter* arbiter = nullptr;
    std::vector<int> contest; ///< kept for its memory
    Cycles windowStart = 0;
    std::vector<PortStory> stories; ///< empty unless somebody listens
};

} // namespace cowsim
