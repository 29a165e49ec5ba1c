#pragma once

#include "cowsim/net/Endpoint.h"
#include "cowsim/net/SwitchNode.h"
#include "cowsim/stats/DeliverySignals.h"
#include "cowsim/stats/PacketLog.h"
#include "cowsim/stats/Window.h"

#include <optional>
#include <vector>

namespace cowsim {

/// Measures the network at the end of each cycle in which something was delivered, and ends the run.
class Monitor : public Component, public PacketObserver {
public:
    void initialize(Stage stage) override;
    void packetInjected(Cycles now, const Packet& packet) override;
    void packetDelivered(Cycles now, const Packet& packet) override;
    void packetDropped(Cycles now, const Packet& packet) override;
    void receive(Cycles now, int port, const Message& message) override;
    void observe(Cycles now) override;
    void finish() override;
    void refreshDisplay() override;

protected:
    /// Measures a point whose sources start in the cycle after `now`. Only the `last` one of a run
    /// opens the other components' windows and emits signals.
    void beginPoint(Cycles now, std::int64_t messages, bool last);
    /// Instead of a first point: has networkEmpty() called at the end of cycle 0.
    void awaitEmptyNetwork();
    virtual void beginRun();
    virtual void pointEnded(Cycles now);
    /// Called between points, at the end of a cycle in which the network is empty.
    virtual void networkEmpty(Cycles /*now*/) {}

    /// Whether the point that has ended accepted its share of the offered load.
    bool pointAccepted() const { return ending != Ending::Backlog && window.accepts(acceptedShare); }
    std::int64_t messagesParameter(const char* name) const;

    HostDirectory* mapper = nullptr;
    std::vector<Endpoint*> nics;
    std::vector<SwitchNode*> switches;

private:
    enum class Phase : std::uint8_t { WarmingUp, Measuring, Ended };
    enum class Ending : std::uint8_t { Enough, Backlog, Drained, Deadlock };
    /// The values of the `state` scalar.
    enum class State : std::uint8_t { Steady, Saturated, Deadlocked, TooShort, Drained };

    void configure();
    Cycles warmupLength() const;
    void observeThisCycle(Cycles now);
    void countDeliveries();
    void openWindow(Cycles now);
    void closeWindow(Cycles now, Ending how);
    std::optional<Ending> reasonToEnd();
    bool endOnDeadlock(Cycles now);
    Volume createdBy(Cycles now) const;
    State state() const;
    double loadOfOneFlitPerCycle() const;
    void recordWindow() const;
    void recordHosts() const;

    std::vector<Delivery> deliveries; ///< of this cycle
    Cycles observedCycle = -1;
    std::int64_t inNetwork = 0;
    std::int64_t deliveredInPoint = 0;
    std::int64_t deliveredInRun = 0;
    std::int64_t droppedInRun = 0;
    std::uint64_t fingerprint = 0;
    Phase phase = Phase::Ended;
    Ending ending = Ending::Enough;
    bool lastPoint = false;
    std::int64_t wantedMessages = 0;
    std::int64_t backlogLimit = 0;
    Cycles warmupEnd = 0;
    Cycles deadlockCheck = never;
    Cycles deadlockCheckInterval = 0;
    std::size_t exhaustedSources = 0;
    double acceptedShare = 0;
    Window window;
    std::optional<DeliverySignals> signals;
    std::optional<PacketLog> log;
};

} // namespace cowsim
