#include "cowsim/apps/ranks/CallProgram.h"

namespace cowsim::ranks {
namespace {

/// The id of an operation that the rank waits for; any other id is a request.
constexpr std::uint32_t blocking = 0;

} // namespace

CallProgram::CallProgram(std::unique_ptr<CallSource> calls, AlgorithmChoice itsChoice)
    : source(std::move(calls)), choice(std::move(itsChoice)), states(source->ranks())
{
}

void CallProgram::started(int rank, std::uint32_t id, const Moment& when, Releases& out)
{
    if (id != blocking && --states[rank].blockedBy == 0)
        advance(rank, when, out);
}

void CallProgram::finished(int rank, std::uint32_t id, const Moment& when, Releases& out)
{
    Rank& state = states[rank];
    if (id != blocking) {
        state.openRequests.erase(state.openRequests.find(id));
        if (id != state.awaitedRequest || state.openRequests.count(id) > 0)
            return;
        state.awaitedRequest = blocking;
    }
    if (--state.blockedBy == 0)
        advance(rank, when, out);
}

bool CallProgram::holdsBack(int rank)
{
    return states[rank].collective.algorithm >= 0 || source->next(rank, call);
}

void CallProgram::advance(int rank, const Moment& when, Releases& out)
{
    Rank& state = states[rank];
    while (state.blockedBy == 0) {
        if (state.collective.algorithm >= 0)
            continueCollective(state, when, out);
        else if (source->next(rank, call))
            startCall(rank, when, out);
        else
            return;
    }
}

void CallProgram::startCall(int rank, const Moment& when, Releases& out)
{
    Rank& state = states[rank];
    Operation operation{call.amount, call.request, {call.peer, call.tag, 2 * call.group}};
    switch (call.kind) {
    case Call::Kind::Wait:
        if (state.openRequests.count(call.request) > 0) {
            state.awaitedRequest = call.request;
            state.blockedBy = 1;
        }
        return;
    case Call::Kind::Compute: operation.kind = Operation::Kind::Compute; break;
    case Call::Kind::Send: operation.kind = Operation::Kind::Send; break;
    case Call::Kind::Receive: operation.kind = Operation::Kind::Receive; break;
    case Call::Kind::Collective:
        enterCollective(rank);
        operation.kind = Operation::Kind::EnterCollective;
        operation.address.tag = state.collective.algorithm;
        break;
    }
    state.blockedBy = 1;
    if (call.request != blocking)
        state.openRequests.insert(call.request);
    out.push_back({operation, when});
}

void CallProgram::enterCollective(int rank)
{
    const Group& group = source->group(call.group);
    const int size = group.size(ranks());
    const int place = group.placeOf(rank).value_or(0);
    Collective& collective = states[rank].collective;
    collective.algorithm = choice.choose(call.collective, call.amount);
    collective.group = call.group;
    collective.root = call.peer;
    collective.rank = (place - call.peer + size) % size;
    collective.nextRound = 0;
    collective.layout.bytes = call.amount;
    std::vector<std::int64_t>& offsets = collective.layout.offsets;
    offsets.clear();
    if (call.blocks.empty())
        return;
    const int firstBlock = call.collective == "alltoallv" ? place : call.peer;
    offsets.push_back(0);
    for (int block = 0; block < size; ++block)
        offsets.push_back(offsets.back() + call.blocks[(firstBlock + block) % size]);
}

void CallProgram::continueCollective(Rank& state, const Moment& when, Releases& out)
{
    using collectives::Transfer;
    Collective& collective = state.collective;
    if (collective.bytesToReduce > 0) {
        out.push_back({{collective.bytesToReduce, blocking, {}, Operation::Kind::Reduce}, when});
        collective.bytesToReduce = 0;
        state.blockedBy = 1;
        return;
    }
    const Group& group = source->group(collective.group);
    transfers.clear();
    collectives::Round round(collective.rank, group.size(ranks()), collective.nextRound++, transfers);
    collectives::algorithms()[collective.algorithm].fill(round);
    for (const Transfer& transfer : transfers) {
        // The tag is the algorithm, so ranks that are in different collectives wait rather than mix them up.
        const Address address{group.rankAt((transfer.peer + collective.root) % round.ranks),
                              collective.algorithm, 2 * collective.group + 1};
        const std::int64_t bytes = collective.layout.bytesOf(transfer.part);
        const bool sends = transfer.kind == Transfer::Kind::Send;
        out.push_back(
            {{bytes, blocking, address, sends ? Operation::Kind::Send : Operation::Kind::Receive}, when});
        collective.bytesToReduce += transfer.kind == Transfer::Kind::Reduce ? bytes : 0;
    }
    state.blockedBy = static_cast<int>(transfers.size());
    if (!round.exists())
        collective.algorithm = -1;
}

} // namespace cowsim::ranks
