#pragma once

#include "cowsim/apps/collectives/Round.h"

#include <string>
#include <string_view>

namespace cowsim::collectives {

struct Algorithm {
    std::string collective;
    std::string name;
    void (*fill)(Round&);
};

/// Called while libraries load; the registry never changes during a run.
bool registerAlgorithm(const char* collective, const char* name, void (*fill)(Round&));
const std::vector<Algorithm>& algorithms();
/// Its place in algorithms(), or nothing.
std::optional<int> findAlgorithm(std::string_view collective, std::string_view name);
/// For messages: "linear, binomial". Empty if there is no such collective.
std::string algorithmsOf(std::string_view collective);
std::vector<std::string> collectiveNames();

/// The sizes of the parts of one call's vector.
struct Layout {
    std::int64_t bytes = 0;
    /// Where each block starts, and the last ends, if they differ in size.
    std::vector<std::int64_t> offsets;

    std::int64_t bytesOf(const Part& part) const;
};

} // namespace cowsim::collectives

/// Registers a function of a Round as an algorithm of a collective. Use it in cowsim::collectives.
#define COWSIM_COLLECTIVE(collective, name, function)                                                        \
    [[maybe_unused]] static const bool function##Registered =                                                \
        ::cowsim::collectives::registerAlgorithm(collective, name, function)
