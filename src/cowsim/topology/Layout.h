#pragma once

#include "cowsim/topology/Topology.h"

#include <vector>

namespace cowsim {

/// A place on a grid whose pitch fits one switch and its hosts.
struct Cell {
    double column = 0;
    double row = 0;
};

/// For a grid whose first dimension runs fastest. Dimensions go across and down the canvas in turn.
std::vector<Cell> gridCells(const std::vector<int>& sizes);

/// Sets x and y of every node. Without `cells`, one for each switch, it chooses its own.
void layOut(Topology& wiring, std::vector<Cell> cells);

} // namespace cowsim
