#pragma once

#include "cowsim/topology/Topology.h"

#include <string>

namespace cowsim {

class LineReader;

/// Reads a wiring file or a numeric edge list. Ports that the file does not name stay unnumbered.
Topology readWiring(const std::string& path);

/// The rest of a wiring file, after its first line.
Topology readWiringRecords(LineReader& reader);

} // namespace cowsim
