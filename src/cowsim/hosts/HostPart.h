#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/kernel/Pool.h"

#include <functional>

namespace cowsim {

/// A component that reckons in picoseconds, whatever the cycle, and whose timers are callbacks.
class HostPart : public Component {
public:
    void receive(Cycles cycle, int port, const Message& message) final;
    const char* messageName(int port, const Message& message) const override;

protected:
    /// A message has come over a link.
    virtual void arrive(int /*port*/, const Message& /*message*/) {}

    Picoseconds now() const { return context().now() * context().cycleLength(); }
    /// Calls `action` in the first later cycle that is not before `when`. `name` is a literal, for displays.
    void at(Picoseconds when, const char* name, std::function<void()> action);
    /// The payload leaves in the first later cycle that is not before `when`.
    void sendAt(Picoseconds when, int port, Payload* payload);
    /// A parameter with @unit(s), of at most 1000 s.
    Picoseconds timeParameter(const char* name) const;
    /// A parameter with @unit(s) that is a time for each byte, in picoseconds and not rounded.
    double byteTimeParameter(const char* name) const;
    /// A parameter with @unit(bps), as the picoseconds that a byte takes.
    double datarateParameter(const char* name) const;

private:
    struct Timer final : Payload {
        const char* name = "";
        std::function<void()> action;
        std::string describe() const override { return name; }
    };

    Cycles cyclesUntil(Picoseconds when) const;

    Pool<Timer> timers;
};

inline Picoseconds timeFor(std::int64_t bytes, double byteTime)
{
    return std::llround(static_cast<double>(bytes) * byteTime);
}

} // namespace cowsim
