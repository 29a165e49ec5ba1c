#pragma once

#include "cowsim/kernel/Agenda.h"
#include "cowsim/kernel/Context.h"
#include "cowsim/kernel/InputError.h"
#include "cowsim/kernel/Random.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cowsim {

/// Every component completes a stage before any starts the next, in the order of the NED tree.
enum class Stage : std::uint8_t {
    Configure, ///< read own parameters; other components exist but may not be configured
    Discover,  ///< find collaborators; the mapper reads the wiring and numbers the hosts
    Prepare,   ///< compute route tables, read traces
    Verify,    ///< prove the routes
    Start,     ///< schedule the first timers
};
constexpr int stageCount = 5;

/// Hears what components tell of packets.
class StoryListener {
public:
    virtual ~StoryListener() = default;

    virtual void hear(const Component& teller, std::int64_t packet, const std::string& line) = 0;
};

/// What it takes to send on a port, for a component to keep beside the port's own state.
struct Outlet {
    Component* peer = nullptr; ///< null where the Context has to be asked
    std::int32_t delay = 0;
    std::int16_t port = 0;
    std::int16_t peerPort = 0;
};

/// The behaviour of a simple module, the same under both kernels. A NED type names its class with
/// @model, and COWSIM_MODEL registers the class.
class Component {
public:
    Component() = default;
    Component(const Component&) = delete;
    Component& operator=(const Component&) = delete;
    virtual ~Component() = default;

    virtual void initialize(Stage /*stage*/) {}
    /// A message or timer arrives. A model whose ties are common only latches it, and calls touch().
    virtual void receive(Cycles /*now*/, int /*port*/, const Message& /*message*/) {}
    virtual void decide(Cycles /*now*/) {}
    virtual void observe(Cycles /*now*/) {}
    virtual void finish() {}
    virtual void refreshDisplay() {}
    /// The name under which a graphical front end shows a message that this component sends or schedules.
    virtual const char* messageName(int /*port*/, const Message& /*message*/) const { return "message"; }

    Context& context() const { return *kernel; }

    void tellTo(StoryListener& itsListener)
    {
        kernel->listener = &itsListener;
        telling = true;
    }

    /// For kernels.
    void bind(Context& context)
    {
        kernel = &context;
        agenda = context.agenda();
        telling = context.logs();
    }
    void runDecision(Cycles now)
    {
        touched = false;
        decide(now);
    }

    /// Refuses a parameter's value, with the file and line that set it.
    [[noreturn]] void refuse(const char* parameter, const std::string& cause) const;

protected:
    /// Has decide() called once, after all the arrivals of this cycle.
    void touch()
    {
        if (touched)
            return;
        touched = true;
        if (agenda != nullptr)
            agenda->requestDecision(this);
        else
            kernel->requestDecision();
    }

    /// From Stage::Configure on.
    Outlet outletOf(int port) const;

    // The next three are quicker forms of context().send(), context().schedule() and touch(). They are for
    // models whose receive() changes no other component.

    [[gnu::always_inline]] void sendOn(const Outlet& outlet, const Message& message, Cycles after) const
    {
        if (outlet.peer != nullptr)
            agenda->calendar.add(agenda->now + after + outlet.delay, outlet.peer, outlet.peerPort, message);
        else
            kernel->send(outlet.port, message, after);
    }

    [[gnu::always_inline]] void startTimer(Cycles at, const Message& message)
    {
        if (agenda != nullptr && at >= agenda->firstOpenCycle)
            agenda->calendar.add(at, this, timerPort, message);
        else
            kernel->schedule(at, message);
    }

    /// The last step of receive(). It decides at once if nothing else in this cycle can bear on the decision.
    void decideSoon(Cycles now)
    {
        if (agenda != nullptr && agenda->mayDecideAtOnce)
            decide(now);
        else
            touch();
    }

    void emit(Signal signal, double value) const
    {
        if (signal.recorded)
            kernel->emit(signal, value);
    }

    /// Adds a line to a packet's story. `line` makes the text, and is called only if somebody listens.
    template <class Line> void tell(LogLevel level, std::int64_t packet, Line line) const
    {
        if (telling)
            tellLine(level, packet, line);
    }
    bool isTelling() const { return telling; }

    /// An int parameter, refused outside least..most.
    std::int64_t intParameter(const char* name, std::int64_t least, std::int64_t most) const;
    /// A double parameter, refused outside least..most or if it is not a number.
    double doubleParameter(const char* name, double least, double most) const;
    /// A parameter with @unit(s), rounded up to cycles and refused under `least` cycles.
    Cycles cyclesParameter(const char* name, Cycles least = 0) const;
    Cycles toCycles(double seconds) const;
    double toSeconds(double cycles) const;

    /// A stream keyed by the seed set, this module's path below the network, and a purpose.
    Random randomStream(const char* purpose) const;

    template <class T> std::vector<T*> findAll(const std::string& modulePath = "<root>") const
    {
        std::vector<T*> found;
        for (Component* component : kernel->componentsAt(modulePath))
            if (auto* match = dynamic_cast<T*>(component))
                found.push_back(match);
        return found;
    }

    /// The first T at or below a module. `role` names it in the error when there is none.
    template <class T> T& find(const std::string& modulePath, const char* role) const
    {
        const std::vector<T*> found = findAll<T>(modulePath);
        if (found.empty())
            throw InputError(kernel->path(), std::string("needs ") + role + " at " + modulePath);
        return *found.front();
    }

private:
    template <class Line>
    [[gnu::cold, gnu::noinline]] void tellLine(LogLevel level, std::int64_t packet, Line line) const
    {
        const std::string text = line();
        kernel->log(level, text);
        if (kernel->listener != nullptr)
            kernel->listener->hear(*this, packet, text);
    }

    Context* kernel = nullptr;
    embedded::Agenda* agenda = nullptr;
    bool touched = false;
    bool telling = false;
};

} // namespace cowsim
