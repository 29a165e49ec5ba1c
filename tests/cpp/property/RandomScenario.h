#pragma once

#include "oracle/Scenario.h"

#include <cstdint>
#include <optional>

namespace property {

/// A small network with odd timing and a busy trace. Routes wander: they may use a link twice, put
/// ITBs anywhere, and deadlock. Some hosts have two ports, some switches no hosts.
oracle::Scenario randomScenario(std::uint64_t seed);
/// The same on InfiniBand, with lanes at random, tight buffers, and links so fast that a byte takes about
/// a picosecond.
oracle::Scenario randomInfinibandScenario(std::uint64_t seed);

/// COWSIM_SCENARIOS asks for a longer or shorter search.
std::uint64_t scenarioCount();

/// The latency of a message in an empty network, by the closed form of docs/model.md; none if it uses
/// a link twice, and so may meet itself.
std::optional<oracle::Cycle> zeroLoadLatency(const oracle::Scenario& scenario,
                                             const oracle::Scenario::Message& message);

} // namespace property
