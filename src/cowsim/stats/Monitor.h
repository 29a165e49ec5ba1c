#pragma once

#include "cowsim/net/DeliveryListener.h"
#include "cowsim/net/Endpoint.h"
#include "cowsim/net/SwitchNode.h"
#include "cowsim/stats/DeliverySignals.h"
#include "cowsim/stats/HostLedger.h"
#include "cowsim/stats/PacketLog.h"
#include "cowsim/stats/Settling.h"
#include "cowsim/stats/Slices.h"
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
    /// False for a point that is not expected to settle, whose warm-up therefore does not wait for that.
    bool seeksSteadyState = true;

private:
    enum class Phase : std::uint8_t { WarmingUp, Measuring, Ended };
    enum class Ending : std::uint8_t { Enough, Backlog, Drained, Deadlock };
    /// The values of the `state` scalar.
    enum class State : std::uint8_t { Steady, Saturated, Deadlocked, TooShort, Drained };

    void configure();
    void discover();
    void planWarmup(Cycles now);
    Cycles warmupLength() const;
    Cycles warmupNeeded(Cycles now) const;
    void reviewWarmup(Cycles now);
    void warnOfWarmup() const;
    std::int64_t inFlight(Cycles now) const;
    bool holdsOver(std::int64_t packets, Cycles now) const;
    void scheduleSlice(Cycles now);
    void closeSlice(Cycles now);
    void observeThisCycle(Cycles now);
    void countDeliveries();
    void openWindow(Cycles now);
    void closeWindow(Cycles now, Ending how);
    void updateWindow(Cycles now);
    std::optional<Ending> reasonToEnd(Cycles now);
    bool needsMoreMessages(Cycles now);
    bool endOnDeadlock(Cycles now);
    Volume countCreated(Cycles now);
    State state() const;
    bool startedCold() const;
    bool spansEnoughBursts() const;
    bool isKnownTo(double share) const;
    void warnOfEnding() const;
    double loadOfOneFlitPerCycle() const;
    void recordWindow() const;
    void recordHosts() const;

    std::vector<Delivery> deliveries; ///< of this cycle
    Cycles observedCycle = -1;
    std::int64_t inNetwork = 0;
    std::int64_t deliveredInPoint = 0;
    std::int64_t deliveredInRun = 0;
    std::int64_t droppedInPoint = 0;
    std::int64_t droppedInRun = 0;
    std::uint64_t fingerprint = 0;
    Phase phase = Phase::Ended;
    Ending ending = Ending::Enough;
    bool lastPoint = false;
    std::int64_t wantedMessages = 0;
    std::int64_t backlogLimit = 0;
    Cycles pointStart = 0;
    Cycles warmupEnd = 0; ///< or when to look again whether it may end
    bool warmupIsFixed = false;
    bool watchesSettling = false;
    bool endless = false; ///< every source offers one load for ever
    Cycles crossing = 0;  ///< the longest way through the empty network that is known
    Cycles sliceEnd = never;
    Cycles deadlockCheck = never;
    Cycles deadlockCheckInterval = 0;
    std::size_t exhaustedSources = 0;
    double acceptedShare = 0;
    double precision = 0;
    Window window;
    Settling settling;
    HostLedger ledger;
    std::vector<std::int64_t> createdByHost;
    std::vector<HostLedger::Straggler> stragglers;
    std::vector<DeliveryListener*>
        senders; ///< by host, the sources that follow their packets; empty if none does
    std::optional<Slices> slices;
    std::optional<DeliverySignals> signals;
    std::optional<PacketLog> log;
};

} // namespace cowsim
