#pragma once

#include "cowsim/kernel/Component.h"

#include <cstdint>
#include <map>

namespace cowsim {

/// A volatile parameter, which is drawn anew for each message unless it is a constant.
class Drawn {
public:
    /// The means that a run has found, so that hosts with the same distribution find it once.
    using Means = std::map<std::uint64_t, double>;

    Drawn() = default;
    /// Refuses a value under 0 or over `itsMost`, whenever it is drawn.
    Drawn(const Component& itsOwner, const char* itsName, double itsMost);
    /// Also finds the mean().
    Drawn(const Component& itsOwner, const char* itsName, double itsMost, Means& means);

    double operator()(Random& stream) const { return random ? draw(stream) : average; }
    bool varies() const { return static_cast<bool>(random); }
    /// Of a sample, as an expression does not tell its mean.
    double mean() const { return average; }

private:
    double draw(Random& stream) const;
    double checked(double value) const;

    double average = 0;
    RandomValue random;
    const Component* owner = nullptr;
    const char* name = "";
    double most = 0;
};

} // namespace cowsim
