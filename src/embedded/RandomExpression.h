#pragma once

#include "cowsim/kernel/Random.h"

#include <string>
#include <string_view>
#include <vector>

namespace cowsim::embedded {

/// A volatile parameter's expression, as the manifest gives it: in prefix notation and without units.
/// Each distribution turns random numbers into values as OMNeT++'s does, so both kernels draw the same.
class RandomExpression {
public:
    /// `itsOrigin` is the file and line for errors.
    RandomExpression(const std::string& text, std::string itsOrigin);

    double operator()(Random& stream) const { return evaluate(root, stream); }

    struct Operation;

private:
    struct Node {
        const Operation* operation = nullptr; ///< null for a number
        double number = 0;
        std::vector<Node> operands;
    };

    Node parse(const std::vector<std::string_view>& words, std::size_t& next, int depth) const;
    double evaluate(const Node& node, Random& stream) const;

    std::string origin;
    Node root;
};

} // namespace cowsim::embedded
