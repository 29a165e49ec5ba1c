#include "oracle/Oracle.h"
#include "property/ModelRun.h"
#include "property/RandomScenario.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace property {
namespace {

using oracle::Cycle;
using oracle::Scenario;

void expectSameLinkUse(const Scenario& scenario, const oracle::Result& expected, const ModelResult& model)
{
    const auto cycles = static_cast<double>(expected.lastCycle + 1);
    ASSERT_EQ(model.scalars.at("monitor windowLength"), cycles);
    double busiestHost = 0;
    for (int node = 0; node < scenario.nodes(); ++node)
        for (int port = 0; port < scenario.ports[node]; ++port) {
            const oracle::PortCounts& counts = expected.ports[node][port];
            const double use = static_cast<double>(counts.flitsSent) / cycles;
            const auto recorded = [&](const std::string& name) {
                return model.scalars.at("node" + std::to_string(node) + ".crossbar " + name + "[" +
                                        std::to_string(port) + "]");
            };
            if (node >= scenario.switches) {
                busiestHost = std::max(busiestHost, use);
                continue;
            }
            EXPECT_EQ(recorded("linkUse"), use);
            EXPECT_EQ(recorded("timeStopped"), static_cast<double>(counts.cyclesStopped) / cycles);
        }
    EXPECT_EQ(model.scalars.at("monitor hostLinkUseMax"), busiestHost);
}

void expectSameInjectionDelays(const Scenario& scenario, const oracle::Result& expected, ModelResult model)
{
    std::vector<std::vector<Cycle>> delays(model.injectionDelays.size());
    for (std::size_t packet = 0; packet < scenario.messages.size(); ++packet)
        delays[scenario.messages[packet].source].push_back(expected.tailLeftSource[packet] + 1 -
                                                           expected.packets[packet].injected);
    for (std::size_t host = 0; host < delays.size(); ++host) {
        std::sort(delays[host].begin(), delays[host].end());
        std::sort(model.injectionDelays[host].begin(), model.injectionDelays[host].end());
    }
    EXPECT_EQ(model.injectionDelays, delays);
}

TEST(Oracle, ModelAgreesToTheCycleWithTiesShuffledToo)
{
    std::uint64_t deadlocks = 0;
    for (std::uint64_t seed = 0; seed < scenarioCount() && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        const Scenario scenario = randomScenario(seed);
        const oracle::Result expected = oracle::simulate(scenario);
        ModelOptions options;
        options.observeInjection = seed % 2 == 0;
        options.deadlockCheckInterval = 100'000'000;
        const ModelResult model = runModel(scenario, options);
        ASSERT_EQ(model.deadlocked, expected.deadlocked);
        for (std::size_t packet = 0; packet < scenario.messages.size(); ++packet) {
            ASSERT_EQ(model.packets[packet].delivered, expected.packets[packet].delivered)
                << "packet " << packet;
            ASSERT_TRUE(model.packets[packet].delivered < 0 ||
                        model.packets[packet] == expected.packets[packet]);
        }

        options.tieSeed = seed;
        const ModelResult shuffled = runModel(scenario, options);
        ASSERT_TRUE(shuffled.packets == model.packets);
        for (const auto& [name, value] : model.scalars)
            ASSERT_TRUE(std::isnan(value) || shuffled.scalars.at(name) == value) << name;

        deadlocks += expected.deadlocked ? 1 : 0;
        if (expected.deadlocked)
            continue;
        expectSameLinkUse(scenario, expected, model);
        EXPECT_EQ(model.scalars.at("monitor itbOverflows"), expected.overflows);
        EXPECT_GE(model.scalars.at("monitor blockingTime"), 0);
        if (options.observeInjection)
            expectSameInjectionDelays(scenario, expected, model);
    }
    EXPECT_GT(deadlocks, 0U);
    EXPECT_LT(deadlocks, scenarioCount() / 2);
}

TEST(Oracle, AUsersArbiterDecidesEveryGrant)
{
    for (std::uint64_t seed = 0; seed < scenarioCount() / 8 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        const Scenario scenario = randomScenario(seed);
        const oracle::Result expected = oracle::simulate(scenario);
        if (expected.deadlocked)
            continue;
        ModelOptions options;
        options.countGrants = true;
        const ModelResult model = runModel(scenario, options);
        EXPECT_TRUE(model.packets == expected.packets);
        std::int64_t visits = 0;
        for (const Scenario::Message& message : scenario.messages)
            for (const cowsim::RouteFlit flit : message.route.flits)
                visits += flit == cowsim::itbMarker ? 0 : 1;
        EXPECT_EQ(model.grants, visits);
    }
}

TEST(Oracle, NoFlitIsLostAndNoSlackBufferOverflows)
{
    int filledToTheBrim = 0;
    for (std::uint64_t seed = 0; seed < scenarioCount() / 4 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        const Scenario scenario = randomScenario(seed);
        const oracle::Result result = oracle::simulate(scenario);
        for (const Scenario::Cable& cable : scenario.cables)
            for (const Scenario::End& end : {cable.a, cable.b}) {
                const int peak = result.ports[end.node][end.port].peakFill;
                EXPECT_LE(peak, scenario.stopMark + 2 * cable.delay);
                filledToTheBrim += peak == scenario.stopMark + 2 * cable.delay ? 1 : 0;
            }
        if (result.deadlocked)
            continue;
        std::int64_t carried = 0;
        for (const Scenario::Message& message : scenario.messages)
            carried += scenario.trailer + message.bytes;
        EXPECT_EQ(result.flitsDelivered, carried);
        EXPECT_EQ(result.flitsInjected, result.flitsDelivered + result.flitsStripped);
    }
    EXPECT_GT(filledToTheBrim, 0);
}

TEST(Oracle, FrequentSearchesFindEveryDeadlockAndNoOther)
{
    for (std::uint64_t seed = 0; seed < scenarioCount() / 4 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        const Scenario scenario = randomScenario(seed);
        ModelOptions options;
        options.deadlockCheckInterval = 1 + static_cast<int>(seed % 7);
        const ModelResult model = runModel(scenario, options);
        EXPECT_EQ(model.deadlocked, oracle::simulate(scenario).deadlocked);
        EXPECT_EQ(model.deadlocked, model.report.find(" -> ") != std::string::npos);
    }
}

TEST(Oracle, ALoneMessageTakesTheZeroLoadLatency)
{
    int checked = 0;
    for (std::uint64_t seed = 0; seed < scenarioCount() / 2 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Scenario scenario = randomScenario(seed);
        scenario.messages.resize(1);
        const Scenario::Message& message = scenario.messages.front();
        // The formula holds where no buffer runs dry.
        scenario.stopMark = scenario.goMark = 100;
        scenario.pool = 1000;
        const std::optional<Cycle> expected = zeroLoadLatency(scenario, message);
        if (!expected)
            continue;
        const ModelResult model = runModel(scenario, {});
        const oracle::PacketTimes times = model.packets.front();
        EXPECT_EQ(times.delivered - times.injected, *expected);
        EXPECT_EQ(model.scalars.at("monitor wireTime") + model.scalars.at("monitor itbTime"), *expected);
        EXPECT_EQ(model.scalars.at("monitor blockingTime"), 0);
        ++checked;
    }
    EXPECT_GT(checked, 10);
}

} // namespace
} // namespace property
