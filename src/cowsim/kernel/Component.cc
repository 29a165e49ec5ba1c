#include "cowsim/kernel/Component.h"

#include <limits>
#include <sstream>

namespace cowsim {
namespace {

/// Leaves room in 64-bit picoseconds for sums of durations.
constexpr double longestSeconds = 1e6;

template <class Number> std::string outOfRange(Number value, Number least, Number most)
{
    std::ostringstream text;
    text << "is " << value << ", but must be from " << least << " to " << most;
    return text.str();
}

} // namespace

void Component::refuse(const char* parameter, const std::string& cause) const
{
    throw InputError(kernel->parameterOrigin(parameter), kernel->path() + "." + parameter + " " + cause);
}

Outlet Component::outletOf(int port) const
{
    Outlet outlet;
    outlet.port = static_cast<std::int16_t>(port);
    const Link link = kernel->link(port);
    if (agenda != nullptr && link.delay >= 1 && link.delay <= std::numeric_limits<std::int32_t>::max()) {
        outlet.peer = link.peer;
        outlet.delay = static_cast<std::int32_t>(link.delay);
        outlet.peerPort = static_cast<std::int16_t>(link.peerPort);
    }
    return outlet;
}

std::int64_t Component::intParameter(const char* name, std::int64_t least, std::int64_t most) const
{
    const std::int64_t value = kernel->intParameter(name);
    if (value < least || value > most)
        refuse(name, outOfRange(value, least, most));
    return value;
}

double Component::doubleParameter(const char* name, double least, double most) const
{
    const double value = kernel->doubleParameter(name);
    if (std::isnan(value) || value < least || value > most)
        refuse(name, outOfRange(value, least, most));
    return value;
}

Cycles Component::cyclesParameter(const char* name, Cycles least) const
{
    const double seconds = doubleParameter(name, 0, longestSeconds);
    if (toPicoseconds(seconds) < least * kernel->cycleLength())
        refuse(name, "must last at least " + std::to_string(least) + (least == 1 ? " cycle" : " cycles"));
    return toCycles(seconds);
}

Cycles Component::toCycles(double seconds) const
{
    return roundUpToCycles(toPicoseconds(seconds), kernel->cycleLength());
}

double Component::toSeconds(double cycles) const
{
    return cycles * static_cast<double>(kernel->cycleLength()) / 1e12;
}

Random Component::randomStream(const char* purpose) const
{
    const std::string path = kernel->path();
    const std::string_view belowNetwork = std::string_view(path).substr(path.find('.') + 1);
    return Random(mixKey(mixKey(kernel->seedSet(), belowNetwork), std::string_view(purpose)));
}

} // namespace cowsim
