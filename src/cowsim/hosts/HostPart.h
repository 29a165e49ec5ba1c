#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/kernel/Pool.h"

#include <functional>
#include <vector>

namespace cowsim {

/// A component that reckons in picoseconds, whatever the cycle, and whose timers are callbacks.
///
/// The parts of a host share its cores and bus, so they decide together. Whatever is due in a cycle is
/// latched by the host's `resources`, which runs it in a fixed order: timers as they were set, then timers
/// from outside, then arrivals by part and port. A part without such a sibling does the same for itself.
class HostPart : public Component {
public:
    void receive(Cycles cycle, int port, const Message& message) final;
    void decide(Cycles cycle) override;
    void observe(Cycles cycle) override;
    const char* messageName(int port, const Message& message) const override;

    /// As at(), for a caller in another host or in the fabric. `key` orders those that are due together.
    void atFromOutside(Picoseconds when, std::int64_t key, const char* name, std::function<void()> action);

protected:
    /// A message has come over a link.
    virtual void arrive(int /*port*/, const Message& /*message*/) {}

    Picoseconds now() const { return context().now() * context().cycleLength(); }
    /// Calls `action` in the first later cycle that is not before `when`. `name` is a literal, for displays.
    void at(Picoseconds when, const char* name, std::function<void()> action);
    /// The payload leaves in the first later cycle that is not before `when`.
    void sendAt(Picoseconds when, int port, Payload* payload);
    /// Ends the run when this cycle is over.
    void endRun();
    /// A parameter with @unit(s), of at most 1000 s.
    Picoseconds timeParameter(const char* name) const;
    /// A parameter with @unit(s) that is a time for each byte, in picoseconds and not rounded.
    double byteTimeParameter(const char* name) const;
    /// A parameter with @unit(bps), as the picoseconds that a byte takes.
    double datarateParameter(const char* name) const;

private:
    friend class Uplink;

    enum class Origin : std::uint8_t { Host, Outside, Link };

    struct Timer final : Payload {
        const char* name = "";
        std::function<void()> action;
        Origin origin = Origin::Host;
        std::int64_t key = 0;
        std::string describe() const override { return name; }
    };

    struct Due {
        Origin origin;
        int place; ///< of the part, in its host
        int port;
        std::int64_t key;
        HostPart* part;
        Message message;
    };

    Cycles cyclesUntil(Picoseconds when) const;
    void setTimer(Picoseconds when, Origin origin, std::int64_t key, const char* name,
                  std::function<void()> action);
    /// The part that keeps what is due in this host.
    HostPart& keeper() { return foundKeeper != nullptr ? *foundKeeper : findKeeper(); }
    HostPart& findKeeper();
    /// Runs what is due in this host. The fabric's NIC may decide first, and must find it done.
    void catchUp();

    Pool<Timer> timers;
    std::uint32_t packetsOut = 0;
    bool endsRunNow = false;
    HostPart* foundKeeper = nullptr;
    int place = 0;

    // In use in the keeper.
    std::vector<Due> due;
    std::int64_t timersSet = 0;
};

inline Picoseconds timeFor(std::int64_t bytes, double byteTime)
{
    return std::llround(static_cast<double>(bytes) * byteTime);
}

} // namespace cowsim
