#pragma once

#include "cowsim/apps/ranks/Matcher.h"
#include "cowsim/apps/ranks/Program.h"

#include <functional>
#include <string>

namespace cowsim::ranks {

/// " with tag 5", or " in allreduce:ring".
std::string describeTag(const Address& address);

/// When nothing more can happen: who waits for what, a line each. Empty if every rank has ended.
std::string describeStuckRanks(Program& program, const Matcher& matcher,
                               const std::function<bool(Handle)>& senderWaits);

} // namespace cowsim::ranks
