#pragma once

#include "cowsim/routing/RoutingGraph.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace cowsim {

/// A product of lines, rings and complete graphs: a mesh, a torus, a hypercube or a HyperX, however its
/// switches are numbered. A ring of four counts as two lines of two, which it is.
struct Grid {
    enum class Shape : std::uint8_t { Line, Ring, Complete };

    struct Dimension {
        Shape shape = Shape::Line;
        int size = 0;
        std::vector<int> places; ///< of each switch
    };

    /// Nothing for any other network, or for a grid with two neighbours not linked.
    static std::optional<Grid> recognise(const RoutingGraph& fabric);

    /// The first dimension in which two switches differ.
    int dimensionOf(const Channel& link) const;
    /// Whether it joins the two ends of a ring.
    bool crossesDateline(const Channel& link) const;

    std::vector<Dimension> dimensions;
};

} // namespace cowsim
