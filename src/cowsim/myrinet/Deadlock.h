#pragma once

#include "cowsim/myrinet/Crossbar.h"

#include <optional>
#include <string>
#include <vector>

namespace cowsim {

/// The links of a ring of inputs that wait for each other, if there is one at the end of this cycle.
/// Switches are named by their place in the list.
std::optional<std::string> findDeadlock(const std::vector<Crossbar*>& switches, Cycles now);

} // namespace cowsim
