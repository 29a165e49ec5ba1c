#include "cowsim/kernel/Drawn.h"

#include <cmath>
#include <sstream>

namespace cowsim {

Drawn::Drawn(const Component& itsOwner, const char* itsName, double itsMost)
    : random(itsOwner.context().randomParameter(itsName)), owner(&itsOwner), name(itsName), most(itsMost)
{
    if (!random)
        average = checked(owner->context().doubleParameter(name));
}

Drawn::Drawn(const Component& itsOwner, const char* itsName, double itsMost, Means& means)
    : Drawn(itsOwner, itsName, itsMost)
{
    if (!random)
        return;
    // One line of the ini file may give hosts different distributions, which differ in their first values.
    constexpr int firstValues = 64;
    Random stream;
    std::uint64_t likeness = mixKey(0, owner->context().parameterOrigin(name) + name);
    for (int count = 0; count < firstValues; ++count)
        likeness = mixKey(likeness, std::hash<double>()(draw(stream)));
    const auto [known, isNew] = means.try_emplace(likeness, 0);
    if (isNew) {
        constexpr std::size_t fewDistributions = 8;
        const int sample = means.size() <= fewDistributions ? 1 << 18 : 1 << 13;
        double sum = 0;
        for (int count = 0; count < sample; ++count)
            sum += draw(stream);
        known->second = sum / sample;
    }
    average = known->second;
}

double Drawn::draw(Random& stream) const
{
    return checked(random(stream));
}

double Drawn::checked(double value) const
{
    if (value >= 0 && value <= most)
        return value;
    std::ostringstream cause;
    cause.precision(10);
    cause << (random ? "has drawn " : "is ") << value << ", but must be from 0 to " << most;
    if (random)
        cause << (value < 0 ? "; truncnormal() or max() avoids that" : "; min() avoids that");
    owner->refuse(name, cause.str());
}

} // namespace cowsim
