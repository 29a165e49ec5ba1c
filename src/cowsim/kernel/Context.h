#pragma once

#include "cowsim/kernel/Message.h"
#include "cowsim/kernel/Time.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace cowsim {

class Component;
class Random;
class StoryListener;
struct Summary;
namespace embedded {
struct Agenda;
}

/// Evaluates a volatile parameter, in its @unit, with random numbers from the caller's stream.
using RandomValue = std::function<double(Random& stream)>;

/// The far end of one element of a component's `port[]` gate vector.
struct Link {
    Component* peer = nullptr; ///< null where nothing is connected
    int peerPort = 0;
    Cycles delay = 0; ///< the channel delays on the way there, rounded up
    double gbps = 0;  ///< the data rate that the cable has of its own; 0 where it has none
};

/// A handle to a NED @signal. `recorded` is false where nothing listens, so emitting can be skipped.
struct Signal {
    int id = -1;
    bool recorded = false;
};

enum class Outcome : std::uint8_t { Done, Deadlocked };

/// Info is a step of a packet's way, such as its injection; Detail is each switch and each wait.
enum class LogLevel : std::uint8_t { Info, Detail };

/// Everything one component sees of the kernel that runs it.
///
/// Within a cycle, messages arrive in the order they were sent or scheduled; then the components that
/// asked to decide do so, in the order they asked; then the observers likewise. Any method may be called
/// while another component is running, as policies and host resources are called directly.
class Context {
public:
    virtual ~Context() = default;

    /// The full NED path, such as "Cluster.host[3].nic".
    virtual std::string path() const = 0;
    virtual Picoseconds cycleLength() const = 0;
    virtual Cycles now() const = 0;
    virtual std::uint64_t seedSet() const = 0;
    /// The run's `warmup-period`, rounded up.
    virtual Cycles warmupPeriod() const = 0;
    /// Whether the run sets a `warmup-period`, even one of 0s.
    virtual bool setsWarmupPeriod() const { return warmupPeriod() > 0; }
    /// The last cycle within the run's `sim-time-limit`.
    virtual Cycles timeLimit() const { return never; }

    virtual bool boolParameter(const char* name) const = 0;
    /// In the parameter's @unit.
    virtual std::int64_t intParameter(const char* name) const = 0;
    /// In the parameter's @unit; reads int parameters too.
    virtual double doubleParameter(const char* name) const = 0;
    virtual std::string stringParameter(const char* name) const = 0;
    /// A path, resolved from the file that names it. Empty stays empty.
    virtual std::string fileParameter(const char* name) const = 0;
    /// For a volatile int or double. Empty if it draws no random numbers: read it as any other.
    virtual RandomValue randomParameter(const char* /*name*/) const { return {}; }
    /// "file:line" of the assignment, for error messages.
    virtual std::string parameterOrigin(const char* name) const = 0;

    /// The components at or below a module, in the order of the NED tree. The path is relative to this
    /// module ("^.selector", "^.^.host[2]", "." for itself) or "<root>"; a missing module gives none.
    virtual std::vector<Component*> componentsAt(const std::string& modulePath) const = 0;

    virtual int portCount() const = 0;
    virtual Link link(int port) const = 0;
    /// Leaves `after` cycles from now and takes the link's delay. The two add up to at least one cycle.
    virtual void send(int port, Message message, Cycles after) = 0;
    /// Arrives on timerPort at a later cycle (during initialization, cycle 0 too). It cannot be
    /// cancelled: a component ignores the timers that it no longer wants.
    virtual void schedule(Cycles at, Message message) = 0;
    /// Has decide() called later in this cycle. Only while messages arrive; see Component::touch().
    virtual void requestDecision() = 0;
    /// Has observe() called at the end of this cycle, once for each request.
    virtual void requestObservation() = 0;
    /// Ends the run when the current call returns; finish() follows. A report is shown to the user.
    virtual void endRun(Outcome outcome, const std::string& report) = 0;

    /// Null, unless the kernel lets the component add its own events and decisions.
    virtual embedded::Agenda* agenda() const { return nullptr; }

    virtual Signal signal(const char* name) = 0;
    virtual void emit(Signal signal, double value) = 0;
    /// Null, unless all that emit() does from now on is to add to this, which the component may then do
    /// itself.
    virtual Summary* summaryOf(Signal /*signal*/) { return nullptr; }
    /// `unit` may be empty.
    virtual void recordScalar(const std::string& name, double value, const char* unit) = 0;
    /// A vector whose name NED cannot declare, such as one for each port. Gives its number.
    virtual int declareVector(const std::string& /*name*/, const char* /*unit*/) { return -1; }
    /// The value of the stretch of time that ends `at`, which may be past but never goes back.
    virtual void recordVector(int /*vector*/, Cycles /*at*/, double /*value*/) {}

    /// Whether anybody may read the log in this run. See Component::tell().
    virtual bool logs() const { return false; }
    virtual void log(LogLevel /*level*/, const std::string& /*line*/) {}
    /// Tells the user that a result may not be what was meant. The run goes on.
    virtual void warn(const std::string& /*text*/) {}
    /// For long work before the first event: "`step` `place` of `count`" is shown now and then.
    virtual void showProgress(const char* /*step*/, std::size_t /*place*/, std::size_t /*count*/) {}

    /// True under a graphical front end. Without one, the calls below do nothing.
    virtual bool hasDisplay() const = 0;
    virtual void watch(const std::string& name, std::function<std::string()> show) = 0;
    /// Sets a display string argument of the module at a relative path.
    virtual void displayModule(const std::string& modulePath, const char* tag, int argument,
                               const std::string& value) = 0;
    /// Sets a display string argument of the cable that leaves a port.
    virtual void displayLink(int port, const char* tag, int argument, const std::string& value) = 0;

private:
    friend class Component;

    StoryListener* listener = nullptr; ///< the component's, kept out of its busiest cache line
};

} // namespace cowsim
