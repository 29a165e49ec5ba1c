#include "cowsim/stats/BatchMeans.h"

#include <cmath>
#include <limits>

namespace cowsim {
namespace {

constexpr std::size_t mostBatches = 32;
constexpr std::size_t fewestBatches = 8;

/// Student's t at 97.5% by the Cornish-Fisher expansion; within 0.001 from 7 degrees of freedom.
double studentQuantile(double degrees)
{
    return 1.959964 + (2.372272 + (2.822499 + 2.555850 / degrees) / degrees) / degrees;
}

} // namespace

void BatchMeans::add(std::int64_t amount, std::int64_t base)
{
    open.amount += amount;
    open.base += base;
    if (++stretchesInOpen < stretchesPerBatch)
        return;
    batches.push_back(open);
    open = {};
    stretchesInOpen = 0;
    if (batches.size() < mostBatches)
        return;
    for (std::size_t pair = 0; pair < mostBatches / 2; ++pair)
        batches[pair] = {batches[2 * pair].amount + batches[2 * pair + 1].amount,
                         batches[2 * pair].base + batches[2 * pair + 1].base};
    batches.resize(mostBatches / 2);
    stretchesPerBatch *= 2;
}

double BatchMeans::halfWidth() const
{
    if (batches.size() < fewestBatches)
        return std::numeric_limits<double>::quiet_NaN();
    double amount = 0;
    double base = 0;
    for (const Batch& batch : batches) {
        amount += static_cast<double>(batch.amount);
        base += static_cast<double>(batch.base);
    }
    double squares = 0;
    for (const Batch& batch : batches) {
        const double residual =
            static_cast<double>(batch.amount) - amount / base * static_cast<double>(batch.base);
        squares += residual * residual;
    }
    const auto count = static_cast<double>(batches.size());
    return studentQuantile(count - 1) * std::sqrt(squares * count / (count - 1)) / base;
}

} // namespace cowsim
