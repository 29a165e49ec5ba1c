#include "cowsim/kernel/Calendar.h"
#include "cowsim/kernel/Random.h"

#include <gtest/gtest.h>

#include <map>

namespace cowsim::embedded {
namespace {

/// Delays come from the first `reach` ranges, and lie on a grid of `grid` cycles half the time.
void expectOrder(std::size_t reach, Cycles grid)
{
    Random random(3);
    const auto calendar = std::make_unique<Calendar>();
    std::multimap<Cycles, int> expected;
    int added = 0;
    const auto add = [&](Cycles now) {
        const std::array<int, 6> ranges{3, 70, 4100, 20000, 9'000'000, 30'000'000};
        // Every other event lies on a coarse grid, so that near and distant ones meet in a cycle.
        const Cycles at =
            (now + 1 + random.below(ranges[random.below(reach)])) | (added % 2 == 0 ? grid - 1 : 0);
        calendar->add(at, nullptr, 0, {0, added});
        expected.emplace(at, added++);
    };
    for (int event = 0; event < 20; ++event)
        add(0);
    while (!expected.empty()) {
        const Cycles now = calendar->nextCycle();
        for (const Event* event = calendar->take(now); event != nullptr; event = event->next) {
            ASSERT_EQ(now, expected.begin()->first);
            ASSERT_EQ(event->value, expected.begin()->second);
            expected.erase(expected.begin());
            if (added < 50000)
                add(now);
        }
        ASSERT_TRUE(expected.empty() || expected.begin()->first > now);
    }
    EXPECT_EQ(calendar->nextCycle(), never);
}

TEST(Calendar, GivesEventsByCycleThenInOrderOfAddition)
{
    expectOrder(4, 1024);
    expectOrder(6, 1024);
    expectOrder(6, Cycles{1} << 22U);
}

} // namespace
} // namespace cowsim::embedded
