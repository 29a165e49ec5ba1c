#pragma once

#include "cowsim/kernel/Component.h"

#include <optional>
#include <string>
#include <vector>

namespace cowsim {

/// A switch of any fabric, as the mapper and the monitors see it. Its cables are in context().link().
class SwitchNode : public Component {
public:
    /// A new trial starts on an empty network.
    virtual void restart() {}
    /// The links of a cycle of waits that can never move, if the network has one at the end of this cycle.
    /// One switch answers for its whole fabric, and names the others by their place in the list.
    virtual std::optional<std::string> findDeadlock(const std::vector<SwitchNode*>& /*switches*/,
                                                    Cycles /*now*/) const
    {
        return std::nullopt;
    }
};

} // namespace cowsim
