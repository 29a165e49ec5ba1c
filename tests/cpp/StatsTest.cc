#include "cowsim/kernel/Random.h"
#include "cowsim/stats/BatchMeans.h"
#include "cowsim/stats/Percentiles.h"
#include "cowsim/stats/Settling.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace cowsim {
namespace {

TEST(Percentiles, MatchTheSortedValues)
{
    Random random(1);
    for (const int largest : {10, 4096, 1'000'000'000}) {
        Percentiles percentiles;
        std::vector<Cycles> values(1000);
        for (Cycles& value : values) {
            value = random.below(largest);
            percentiles.add(value);
        }
        std::sort(values.begin(), values.end());
        for (const int percent : {50, 95, 99}) {
            const auto exact = static_cast<double>(values[10 * percent - 1]);
            EXPECT_NEAR(percentiles.at(percent), exact, largest <= 4096 ? 0 : exact * 0.00025);
        }
    }
}

TEST(BatchMeans, GivesStudentsIntervalForEqualBatches)
{
    BatchMeans batches;
    for (int value = 1; value <= 10; ++value)
        batches.add(value, 1);
    // t(9) = 2.2622, and the standard deviation of 1..10 is 3.02765.
    EXPECT_NEAR(batches.halfWidth(), 2.2622 * 3.02765 / std::sqrt(10), 0.001);
}

TEST(BatchMeans, CoversTheTrueMeanNineteenTimesInTwenty)
{
    Random random(2);
    int covered = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        BatchMeans batches;
        double sum = 0;
        for (int stretch = 0; stretch < 192; ++stretch) {
            const int value = random.below(101);
            batches.add(value, 1);
            sum += value;
        }
        covered += std::abs(sum / 192 - 50) <= batches.halfWidth() ? 1 : 0;
    }
    EXPECT_NEAR(covered, 1900, 30);
}

/// Each value keeps this share of the one before.
BatchMeans correlated(double memory, int stretches, Random& random, double& mean)
{
    BatchMeans batches;
    double value = 0;
    mean = 0;
    for (int stretch = 0; stretch < stretches; ++stretch) {
        value = memory * value + random.below(2001) - 1000;
        batches.add(std::llround(value), 1);
        mean += value / stretches;
    }
    return batches;
}

TEST(BatchMeans, AllowsForCorrelationOrSaysThatItCannot)
{
    Random random(3);
    int covered = 0;
    int trusted = 0;
    double mean = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        const double halfWidth = correlated(0.95, 2048, random, mean).halfWidth();
        covered += std::abs(mean) <= halfWidth ? 1 : 0;
        trusted += correlated(0.999, 2048, random, mean).interval().independent ? 1 : 0;
    }
    EXPECT_NEAR(covered, 955, 25);
    EXPECT_LT(trusted, 20);
}

TEST(Settling, FindsTheEndOfARise)
{
    Random random(4);
    Settling settling;
    for (Cycles now = 0; now < 10000; ++now) {
        settling.add(now, std::min<Cycles>(now, 2000) + random.below(500));
        if (now == 1999) {
            EXPECT_FALSE(settling.hasSettled());
        }
    }
    EXPECT_TRUE(settling.hasSettled());
    // The rule may also cut noise that follows the rise, but that is not taken for a low latency.
    EXPECT_GE(settling.lowUntil(0), 1900);
    EXPECT_LE(settling.lowUntil(0), 3000);
    EXPECT_EQ(settling.lowUntil(2000), 2000);
}

} // namespace
} // namespace cowsim
