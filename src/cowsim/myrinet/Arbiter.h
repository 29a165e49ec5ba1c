#pragma once

#include "cowsim/kernel/Component.h"

#include <cstddef>
#include <vector>

namespace cowsim {

/// Chooses among the inputs of a switch that wait for a free output.
class Arbiter : public Component {
public:
    /// Called before the first grant, and before each trial of a search.
    virtual void reset(int ports) = 0;

    /// The winner's place in `inputs`, which is never empty and is in order of request, then of port.
    virtual std::size_t grant(int output, const std::vector<int>& inputs) = 0;
    /// The common case of grant(), with one input.
    virtual void grantAlone(int output, int input) { grant(output, {input}); }
    /// Whether all that it keeps of an output is the last winner. The switch then spares it the grants that
    /// nobody contests, and tells it only the last through grantAlone(), just before a contested one.
    virtual bool keepsOnlyLastWinner() const { return false; }
};

} // namespace cowsim
