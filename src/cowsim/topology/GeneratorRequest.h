#pragma once

#include "cowsim/kernel/InputError.h"
#include "cowsim/topology/Topology.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cowsim {

/// A generator's spec as the user wrote it, and its numbers.
struct GeneratorRequest {
    std::string spec;
    std::vector<std::int64_t> numbers;

    [[noreturn]] void refuse(const std::string& cause) const { throw InputError(spec, cause); }

    int inRange(std::size_t index, const std::string& meaning, int least, int most) const
    {
        if (numbers[index] < least || numbers[index] > most)
            refuse(meaning + " must be from " + std::to_string(least) + " to the limit of " +
                   std::to_string(most));
        return static_cast<int>(numbers[index]);
    }

    int withinLimit(std::int64_t switches) const
    {
        if (switches > maxSwitches)
            refuse("more than the limit of " + std::to_string(maxSwitches) + " switches");
        return static_cast<int>(switches);
    }

    void requireRoomFor(std::int64_t links) const
    {
        if (links > maxLinks)
            refuse("more than the limit of " + std::to_string(maxLinks) + " links");
    }
};

} // namespace cowsim
