#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cowsim::ranks {

/// Which algorithm a collective takes at each size.
class AlgorithmChoice {
public:
    /// Rules such as "allreduce=recursive-doubling,2048:ring barrier=dissemination". A later one replaces an
    /// earlier one for its collective. Throws std::invalid_argument with the cause.
    void add(std::string_view rules);
    /// A place in collectives::algorithms(). A collective without a rule takes its first algorithm.
    int choose(const std::string& collective, std::int64_t bytes) const;

private:
    struct Range {
        std::int64_t fromBytes;
        int algorithm;
    };

    std::map<std::string, std::vector<Range>> ranges;
};

} // namespace cowsim::ranks
