#pragma once

#include <cstddef>

namespace cowsim {

/// A run waits mostly for memory. So what each event touches starts on a line, with its busiest members
/// first.
constexpr std::size_t cacheLine = 64;

} // namespace cowsim
