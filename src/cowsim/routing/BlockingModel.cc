#include "cowsim/routing/BlockingModel.h"

#include <algorithm>

namespace cowsim {
namespace {

// Fitted for throughput on the networks random:N:101 to 103, where the optimum is flat.
constexpr double waitFactor = 1.3; ///< holds waited for each share of time that others use the output
constexpr int power = 6;
constexpr double idleWeight = 0.005; ///< makes needless ITBs and links cost something where all is idle

int portCount(const RoutingGraph& fabric, int at)
{
    return fabric.degree(at) + static_cast<int>(fabric.attachmentsAt(at).size());
}

} // namespace

BlockingModel::BlockingModel(const RoutingGraph& fabric) : flows(turnCount(fabric))
{
    std::size_t turns = 0;
    for (int at = 0; at < fabric.switchCount(); ++at) {
        const int ports = portCount(fabric, at);
        firstPort.push_back(firstPort.back() + ports);
        for (int port = 0; port < ports; ++port, turns += ports)
            inputs.push_back({-1, turns});
    }
    outputs.resize(inputs.size());
    for (int id = 0; id < fabric.channelCount(); ++id) {
        const Channel& channel = fabric.channel(id);
        inputs[firstPort[channel.to] + channel.farLink].upstream = firstPort[channel.from] + channel.link;
    }
}

std::size_t BlockingModel::turnCount(const RoutingGraph& fabric)
{
    std::size_t turns = 0;
    for (int at = 0; at < fabric.switchCount(); ++at)
        turns += static_cast<std::size_t>(portCount(fabric, at)) * portCount(fabric, at);
    return turns;
}

void BlockingModel::addFlow(int at, int in, int out, double flow)
{
    Input& input = inputs[firstPort[at] + in];
    input.flow += flow;
    flows[input.firstTurn + out] += flow;
    outputs[firstPort[at] + out].flow += flow;
}

inline double BlockingModel::rivalry(const Output& output, double ownFlow) const
{
    return waitFactor * load * (output.flow - ownFlow) * output.hold;
}

void BlockingModel::update()
{
    const double busiest = updateUse();
    // The use rises with the load, so a full step would overshoot.
    load = load == 0 ? 0.5 / busiest : (2 * load + 1 / busiest) / 3;
    updateWeights(busiest);
}

double BlockingModel::updateUse()
{
    constexpr double leastFlow = 1e-3; // less is rounding error
    constexpr double longestHold = 4;
    double busiest = leastFlow;
    for (std::size_t at = 0; at + 1 < firstPort.size(); ++at) {
        for (int in = firstPort[at]; in < firstPort[at + 1]; ++in) {
            Input& input = inputs[in];
            const double* flow = &flows[input.firstTurn];
            double busy = 0;
            for (int out = firstPort[at]; out < firstPort[at + 1]; ++out, ++flow)
                busy += *flow * outputs[out].hold * (1 + rivalry(outputs[out], *flow));
            input.busy = busy;
            busiest = std::max(busiest, busy);
            input.weight = input.rebate = 0;
            if (input.upstream < 0)
                continue;
            Output& upstream = outputs[input.upstream];
            const double stay = input.flow > leastFlow ? busy / input.flow : 1;
            upstream.hold = std::min(stay, longestHold);
            if (input.flow > leastFlow && stay < longestHold) {
                input.weight = upstream.holdPrice / input.flow;
                input.rebate = input.weight * stay;
            }
        }
    }
    return busiest;
}

void BlockingModel::updateWeights(double busiest)
{
    for (Output& output : outputs)
        output.weightedFlow = output.holdPrice = 0;
    for (std::size_t at = 0; at + 1 < firstPort.size(); ++at) {
        for (int in = firstPort[at]; in < firstPort[at + 1]; ++in) {
            Input& input = inputs[in];
            const double use = input.busy / busiest;
            double own = 1;
            for (int factor = 1; factor < power; ++factor)
                own *= use;
            input.weight += own + idleWeight;
            const double* flow = &flows[input.firstTurn];
            for (int out = firstPort[at]; out < firstPort[at + 1]; ++out, ++flow) {
                outputs[out].weightedFlow += input.weight * *flow;
                outputs[out].holdPrice += input.weight * *flow * (1 + 2 * rivalry(outputs[out], *flow));
            }
        }
    }
}

double BlockingModel::price(int at, int in, int out) const
{
    const Input& input = inputs[firstPort[at] + in];
    const Output& output = outputs[firstPort[at] + out];
    const double flow = flows[input.firstTurn + out];
    const double toOthers =
        waitFactor * load * output.hold * output.hold * (output.weightedFlow - input.weight * flow);
    return input.weight * output.hold * (1 + rivalry(output, flow)) + toOthers - input.rebate;
}

} // namespace cowsim
