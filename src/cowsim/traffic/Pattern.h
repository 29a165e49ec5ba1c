#pragma once

#include "cowsim/kernel/Component.h"
#include "cowsim/net/HostDirectory.h"

#include <any>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace cowsim {

/// The destination of a host's n-th message. Empty for a host that stays silent.
using Pattern = std::function<int(std::int64_t sequence, Random& stream)>;

/// One host among those that take part, for which a pattern is made.
struct Sender {
    const Component& source;
    const HostDirectory& mapper;
    const std::vector<int>& hosts; ///< those that take part, in rising order
    int rank;                      ///< this host's place among them
    std::string argument;          ///< the 3 of "shift:3"
    std::any& shared;              ///< one for all hosts with this pattern, for what is costly to compute

    int count() const { return static_cast<int>(hosts.size()); }
    /// Every message goes to the host of this rank. A host does not send to itself.
    Pattern always(int destinationRank) const;
    /// Refuses the number of hosts, as in needs("a power of two").
    [[noreturn]] void needs(const std::string& what) const;
};

using PatternMaker = Pattern (*)(const Sender&);

/// Called while libraries load. A name such as "shift:K" takes an argument.
bool registerPattern(const char* name, PatternMaker maker);

/// What the patterns of one run share, by name.
using PatternMemory = std::map<std::string, std::any>;

/// The pattern that a source's `pattern` parameter names, for an active host.
Pattern makePattern(const Component& source, const HostDirectory& mapper, int host, PatternMemory& memory);
Pattern makePattern(const Component& source, const HostDirectory& mapper, int host);

} // namespace cowsim

/// Registers a PatternMaker under a name in lower case.
#define COWSIM_PATTERN(name, maker)                                                                          \
    [[maybe_unused]] static const bool registeredPattern##maker = ::cowsim::registerPattern(name, maker)
