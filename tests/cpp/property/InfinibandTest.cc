#include "oracle/Oracle.h"
#include "property/ModelRun.h"
#include "property/RandomScenario.h"

#include <gtest/gtest.h>

#include <cmath>

namespace property {
namespace {

void expectSamePortUse(const oracle::Scenario& scenario, const oracle::Result& expected,
                       const ModelResult& model)
{
    const auto cycles = static_cast<double>(expected.lastCycle + 1);
    for (int node = 0; node < scenario.switches; ++node)
        for (int port = 0; port < scenario.ports[node]; ++port) {
            const auto recorded = [&](const std::string& name) {
                return model.scalars.at("node" + std::to_string(node) + ".switch " + name + "[" +
                                        std::to_string(port) + "]");
            };
            EXPECT_EQ(recorded("linkUse"),
                      static_cast<double>(expected.ports[node][port].flitsSent) / cycles);
            EXPECT_EQ(recorded("timeStopped"),
                      static_cast<double>(expected.ports[node][port].cyclesStopped) / cycles);
        }
}

TEST(Infiniband, ModelAgreesWithTheOracleAndLosesNothing)
{
    const std::uint64_t count = scenarioCount() / 10;
    std::uint64_t deadlocks = 0;
    for (std::uint64_t seed = 0; seed < count && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        const oracle::Scenario scenario = randomInfinibandScenario(seed);
        const oracle::Result expected = oracle::simulateInfiniband(scenario);
        ModelOptions options;
        options.deadlockCheckInterval = 100'000'000;
        const ModelResult model = runModel(scenario, options);
        ASSERT_EQ(model.deadlocked, expected.deadlocked);
        for (std::size_t message = 0; message < scenario.messages.size(); ++message) {
            const oracle::PacketTimes times = expected.packets[message];
            ASSERT_TRUE(model.packets[message] == (times.delivered < 0 ? oracle::PacketTimes{} : times))
                << "message " << message;
        }

        options.tieSeed = seed;
        options.sendEveryCredit = seed % 2 == 0;
        const ModelResult shuffled = runModel(scenario, options);
        ASSERT_TRUE(shuffled.packets == model.packets);
        for (const auto& [name, value] : model.scalars)
            ASSERT_TRUE(std::isnan(value) || shuffled.scalars.at(name) == value) << name;

        options.deadlockCheckInterval = 1 + static_cast<int>(seed % 7);
        options.awaitSilence = true;
        const ModelResult watched = runModel(scenario, options);
        ASSERT_EQ(watched.deadlocked, expected.deadlocked);
        EXPECT_EQ(watched.deadlocked, watched.report.find(" -> ") != std::string::npos);
        EXPECT_EQ(watched.missingCredits == 0, !expected.deadlocked);

        deadlocks += expected.deadlocked ? 1 : 0;
        if (!expected.deadlocked) {
            expectSamePortUse(scenario, expected, model);
            EXPECT_GE(model.scalars.at("monitor blockingTime"), 0);
        }
    }
    EXPECT_GT(deadlocks, 0U);
    EXPECT_LT(deadlocks, count / 2);
}

} // namespace
} // namespace property
