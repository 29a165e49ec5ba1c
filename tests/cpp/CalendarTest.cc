#include "embedded/Calendar.h"

#include <gtest/gtest.h>

#include <map>

namespace cowsim::embedded {
namespace {

TEST(Calendar, GivesEventsByCycleThenInOrderOfAddition)
{
    Random random(3);
    const auto calendar = std::make_unique<Calendar>();
    std::multimap<Cycles, int> expected;
    int added = 0;
    const auto add = [&](Cycles now) {
        const std::array<int, 4> ranges{3, 70, 4100, 20000};
        // Every other event lies on a coarse grid, so that near and distant ones meet in a cycle.
        const Cycles at = (now + 1 + random.below(ranges[random.below(4)])) | (added % 2 == 0 ? 1023 : 0);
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

} // namespace
} // namespace cowsim::embedded
