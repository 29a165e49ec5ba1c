#include "cowsim/infiniband/LaneWeights.h"

#include <gtest/gtest.h>

#include <array>

namespace cowsim::infiniband {
namespace {

/// The lanes of the first packets, when the lanes with a size always have a packet of that size.
std::string turns(const char* high, const char* low, int limit, std::array<std::int32_t, 4> sizes, int count)
{
    const LaneWeights weights(LaneWeights::parse(high), LaneWeights::parse(low), limit);
    LaneWeights::State state;
    std::string lanes;
    for (int packet = 0; packet < count; ++packet)
        lanes += std::to_string(weights.choose(state, sizes.data()));
    return lanes;
}

TEST(LaneWeights, AnEntrySendsItsWeightAndFinishesItsLastPacket)
{
    EXPECT_EQ(turns("", "0:1,1:3", 0, {64, 64}, 8), "01110111");
    EXPECT_EQ(turns("", "0:4,1:5", 0, {256, 256}, 6), "011011");
    EXPECT_EQ(turns("", "0:1,1:0,2:1,0:1", 0, {64, 64, 64}, 6), "020020");
    EXPECT_EQ(turns("", "0:1,1:3,2:1", 0, {64, 0, 64}, 4), "0202");
    EXPECT_EQ(turns("", "0:1", 0, {0, 64}, 1), "-1");
}

TEST(LaneWeights, TheHighTableYieldsAtItsLimit)
{
    EXPECT_EQ(turns("0:4", "1:4,2:4,3:4", 0, {4122, 4122, 4122, 4122}, 8), "01020301");
    EXPECT_EQ(turns("0:4", "1:4", 1, {1024, 1024}, 10), "0000100001");
    EXPECT_EQ(turns("0:4", "1:4", 255, {1 << 20, 64}, 4), "0000");
    EXPECT_EQ(turns("0:4", "1:4", 255, {0, 64}, 2), "11");
    EXPECT_EQ(turns("0:4", "1:4", 0, {64, 0}, 2), "00");
}

} // namespace
} // namespace cowsim::infiniband
