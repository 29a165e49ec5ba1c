#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/net/HostDirectory.h"

#include <cstdint>
#include <functional>

namespace cowsim {

/// The destination of a host's n-th message. Empty for a host that stays silent.
using Pattern = std::function<int(std::int64_t sequence, Random& stream)>;

/// The pattern that a source's `pattern` parameter names, for an active host.
Pattern makePattern(const Component& source, const HostDirectory& mapper, int host);

} // namespace cowsim
