#pragma once

#include "cowsim/topology/Layout.h"
#include "cowsim/topology/Topology.h"

#include <string>
#include <vector>

namespace cowsim {

/// A wiring whose ports are not numbered yet, and its natural layout if it has one.
struct Draft {
    Topology wiring;
    std::vector<Cell> cells;
};

/// For a text that isGeneratorSpec(). Throws InputError.
Draft generate(const std::string& spec);

/// The forms of all generators, for messages.
std::string generatorForms();

/// Puts `hostsEach` hosts on each of the first `switches` switches. `source` is for the error past the limit.
void addHosts(Topology& wiring, int switches, int hostsEach, const std::string& source);

} // namespace cowsim
