#pragma once

#include <cstdint>

namespace cowsim {

/// A path selector that gives the flows between two hosts routes of their own.
class FlowSelector {
public:
    virtual ~FlowSelector() = default;

    /// The LocalMessage::flow of the routes that are selected from now on; 0 at first.
    virtual void setFlow(std::uint32_t flow) = 0;
};

} // namespace cowsim
