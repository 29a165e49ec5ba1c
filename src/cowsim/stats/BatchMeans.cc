#include "cowsim/stats/BatchMeans.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cowsim {
namespace {

constexpr std::size_t mostBatches = 256;
constexpr std::size_t fewestToTest = 32;
constexpr std::size_t fewestBatches = 8;

/// Student's t at 97.5% by the Cornish-Fisher expansion; within 0.001 from 7 degrees of freedom.
double studentQuantile(double degrees)
{
    return 1.959964 + (2.372272 + (2.822499 + 2.555850 / degrees) / degrees) / degrees;
}

/// How far each batch's amount is from what the overall ratio gives it.
struct Residuals {
    std::vector<double> values;
    double basePerBatch;

    double count() const { return static_cast<double>(values.size()); }

    double centralSum(int power) const
    {
        const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count();
        double sum = 0;
        for (const double value : values)
            sum += std::pow(value - mean, power);
        return sum;
    }

    /// Of neighbours, by von Neumann's ratio, which a trend raises too.
    double correlation() const
    {
        double steps = 0;
        for (std::size_t place = 1; place < values.size(); ++place)
            steps += std::pow(values[place] - values[place - 1], 2);
        return steps == 0 ? 0 : 1 - steps / (2 * centralSum(2));
    }

    /// Allows one standard error of the estimate.
    bool nearlyIndependent() const { return correlation() <= 0.1 + 1 / std::sqrt(count()); }

    double skewOfMean() const
    {
        return centralSum(2) == 0 ? 0 : centralSum(3) / std::pow(centralSum(2), 1.5);
    }

    double studentHalfWidth() const
    {
        return studentQuantile(count() - 1) * std::sqrt(centralSum(2) / (count() - 1) / count()) /
               basePerBatch;
    }

    void joinPairs()
    {
        for (std::size_t pair = 0; pair < values.size() / 2; ++pair)
            values[pair] = values[2 * pair] + values[2 * pair + 1];
        values.resize(values.size() / 2);
        basePerBatch *= 2;
    }
};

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

BatchMeans::Interval BatchMeans::interval() const
{
    if (batches.size() < fewestBatches)
        return {std::numeric_limits<double>::quiet_NaN(), false};
    double amount = 0;
    double base = 0;
    for (const Batch& batch : batches) {
        amount += static_cast<double>(batch.amount);
        base += static_cast<double>(batch.base);
    }
    Residuals residuals{{}, base / static_cast<double>(batches.size())};
    for (const Batch& batch : batches)
        residuals.values.push_back(static_cast<double>(batch.amount) -
                                   amount / base * static_cast<double>(batch.base));
    if (residuals.values.size() < fewestToTest)
        return {residuals.studentHalfWidth(), residuals.nearlyIndependent()};

    // A run that has met few long queues has both a low mean and a low spread.
    const double forSkew = 1 + std::abs(residuals.skewOfMean());
    while (!residuals.nearlyIndependent() && residuals.values.size() >= 2 * fewestToTest)
        residuals.joinPairs();
    const bool independent = residuals.nearlyIndependent();
    // The test misses weak correlation, so the batches double once more, and what is left counts.
    residuals.joinPairs();
    const double correlation = std::max(0.0, residuals.correlation());
    return {residuals.studentHalfWidth() * forSkew * std::sqrt((1 + correlation) / (1 - correlation)),
            independent};
}

} // namespace cowsim
