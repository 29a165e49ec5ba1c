#pragma once

#include "cowsim/topology/Wiring.h"

#include <string>

namespace cowsim {

class LineReader;

/// Reads a wiring file or a numeric edge list. Ports that the file does not name stay unnumbered.
Wiring readWiring(const std::string& path);

/// The rest of a wiring file, after its first line.
Wiring readWiringRecords(LineReader& reader);

} // namespace cowsim
