// A switch's parameters, and what it works out from its cables.

#include "cowsim/infiniband/InfinibandSwitch.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/kernel/Words.h"
#include "cowsim/net/Ports.h"

#include <stdexcept>

namespace cowsim::infiniband {

COWSIM_MODEL(InfinibandSwitch);

namespace {

constexpr std::int64_t largestBuffer = std::int64_t{1} << 30U;

} // namespace

void InfinibandSwitch::initialize(Stage stage)
{
    if (stage == Stage::Configure)
        configure();
    else if (stage == Stage::Discover)
        requireSubnet(*this, subnet);
    else if (stage == Stage::Start)
        connectPorts();
}

void InfinibandSwitch::configure()
{
    switchDelay = cyclesParameter("routingDelay", 1);
    portBuffer = intParameter("portBuffer", 1, largestBuffer);
    const std::string queueing = lowerCase(trim(context().stringParameter("queueing")));
    if (queueing != "voq" && queueing != "fifo")
        refuse("queueing", "is '" + queueing + "', but must be voq or fifo");
    isFifo = queueing == "fifo";
    ports.resize(checkedPortCount(context()));
    configureWeights();
    restart();
}

void InfinibandSwitch::configureWeights()
{
    const auto table = [this](const char* parameter) {
        try {
            return LaneWeights::parse(context().stringParameter(parameter));
        } catch (const std::invalid_argument& fault) {
            refuse(parameter, fault.what());
        }
    };
    const auto isGiven = [this](const char* parameter) {
        return !trim(context().stringParameter(parameter)).empty();
    };
    const auto limit = static_cast<int>(intParameter("highLimit", 0, LaneWeights::noLimit));
    if (limit != 0 && !isGiven("highWeights"))
        refuse("highLimit", "is set, but no lane has a high weight");
    if (isGiven("highWeights") || isGiven("lowWeights")) {
        weights.emplace(table("highWeights"), table("lowWeights"), limit);
        weightStates.resize(ports.size());
    }
}

std::int32_t InfinibandSwitch::laneBlocks() const
{
    const auto blocks = static_cast<std::int32_t>(portBuffer / subnet->creditBlock() / subnet->lanes());
    const std::int64_t needed = subnet->blocksOf(subnet->wireBytesOf(subnet->mtu()));
    if (blocks < needed)
        refuse("portBuffer", "is " + std::to_string(portBuffer) + " B, but a full packet in each of " +
                                 std::to_string(subnet->lanes()) +
                                 (subnet->lanes() == 1 ? " lane" : " lanes") + " needs " +
                                 std::to_string(needed * subnet->creditBlock() * subnet->lanes()) + " B");
    return blocks;
}

void InfinibandSwitch::connectPorts()
{
    lanes = subnet->lanes();
    for (int lane = 0; weights && lane < subnet->lanesUsed(); ++lane)
        if (!weights->serves(lane))
            refuse("lowWeights", "and highWeights give lane " + std::to_string(lane) +
                                     " no weight, so its packets would never leave");
    booksCredits = !subnet->sendsEveryCredit();
    requests.resize(ports.size() * lanes);
    fifos.resize(isFifo ? requests.size() : 0);
    for (int index = 0; index < static_cast<int>(ports.size()); ++index) {
        Port& port = ports[index];
        Node* peer = subnet->connect(*this, index, port.out);
        if (peer == nullptr)
            continue;
        port.upstream = &peer->transmitter(context().link(index).peerPort);
        port.cableIn = incomingDelay(context(), index);
        port.cableOut = context().link(index).delay;
        port.peerHeadDelay = peer->headDelay();
        if (context().hasDisplay())
            context().watch("port" + std::to_string(index), [this, index] { return describePort(index); });
    }
}

void InfinibandSwitch::restart()
{
    for (Port& port : ports)
        port.lastLane = -1;
    for (LaneRequests& waiting : requests)
        waiting.lastWinner = -1;
    draws = randomStream("steering");
    std::fill(weightStates.begin(), weightStates.end(), LaneWeights::State{});
}

} // namespace cowsim::infiniband
