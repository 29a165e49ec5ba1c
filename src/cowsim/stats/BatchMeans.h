#pragma once

#include <cstdint>
#include <vector>

namespace cowsim {

/// The 95% interval of a ratio of sums, such as latency per message, from up to 31 consecutive
/// batches. Batches double in length as the run goes on, so its length need not be known.
class BatchMeans {
public:
    /// Adds a stretch of the run. Stretches should be about equally long.
    void add(std::int64_t amount, std::int64_t base);
    /// Half the width of the interval; NaN with fewer than 8 batches.
    double halfWidth() const;

private:
    struct Batch {
        std::int64_t amount = 0;
        std::int64_t base = 0;
    };

    std::vector<Batch> batches;
    Batch open;
    std::int64_t stretchesInOpen = 0;
    std::int64_t stretchesPerBatch = 1;
};

} // namespace cowsim
