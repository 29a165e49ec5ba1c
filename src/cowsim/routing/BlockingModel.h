#pragma once

#include "cowsim/routing/RoutingGraph.h"

#include <cstddef>
#include <vector>

namespace cowsim {

/// An estimate of how busy each switch input is at saturation, for choosing routes; no result uses it.
///
/// A packet keeps its input busy while it waits for other inputs' packets at its output, and then while it
/// holds that output. It holds a link the longer, the longer it waits at the far end; a host takes it at
/// once. The cost is the sum of a high power of the inputs' use, and a turn's price is the cost's derivative.
///
/// The ports of a switch are numbered with its links first, as Channel::link, and then its hosts, by rank.
class BlockingModel {
public:
    explicit BlockingModel(const RoutingGraph& fabric);

    /// The turns of all switches, which the time of update() follows.
    static std::size_t turnCount(const RoutingGraph& fabric);

    void addFlow(int at, int in, int out, double flow);
    /// One step of the iteration towards the prices of the present flows.
    void update();
    double price(int at, int in, int out) const;

private:
    struct Input {
        int upstream = -1; ///< the output that feeds it, unless a host does
        std::size_t firstTurn = 0;
        double flow = 0;
        double busy = 0;   ///< flow times the mean stay of a packet, in packet times
        double weight = 0; ///< derivative of the cost by `busy`
        double rebate = 0; ///< more flow with the same `busy` shortens the hold upstream
    };

    struct Output {
        double flow = 0;
        double hold = 1;         ///< in packet times
        double weightedFlow = 0; ///< by the inputs' weights
        double holdPrice = 0;    ///< derivative of the cost by `hold`
    };

    /// The wait for the other inputs' packets, in units of the output's hold.
    double rivalry(const Output& output, double ownFlow) const;
    double updateUse();
    void updateWeights(double busiest);

    std::vector<int> firstPort{0};
    std::vector<Input> inputs;
    std::vector<Output> outputs;
    std::vector<double> flows;
    double load = 0; ///< turns flow into a share of time, such that the busiest input is always busy
};

} // namespace cowsim
