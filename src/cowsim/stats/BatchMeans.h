#pragma once

#include <cstdint>
#include <vector>

namespace cowsim {

/// The 95% interval of a ratio of sums, such as latency per message, from consecutive batches.
/// Batches double in length as the run goes on, so its length need not be known.
class BatchMeans {
public:
    struct Interval {
        double halfWidth; ///< NaN with fewer than 8 batches
        bool independent; ///< whether neighbouring batches could be made nearly so
    };

    /// Adds a stretch of the run. Stretches should be about equally long.
    void add(std::int64_t amount, std::int64_t base);
    Interval interval() const;
    double halfWidth() const { return interval().halfWidth; }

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
