#include "cowsim/apps/ranks/RankApp.h"

#include "cowsim/kernel/Registry.h"

#include <algorithm>

namespace cowsim::ranks {

COWSIM_MODEL(RankApp);

void RankApp::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        eagerLimit = intParameter("eagerLimit", 0, std::numeric_limits<std::int64_t>::max());
        handshake = context().boolParameter("handshake");
        firstProcess = static_cast<int>(intParameter("process", 0, 1 << 30));
    } else if (stage == Stage::Discover) {
        transport =
            &find<MessageTransport>(context().stringParameter("transportModule"), "a message transport");
        resources = &find<HostResources>("^.resources", "the host's resources");
        cores.resize(resources->coreCount());
    }
}

int RankApp::seat(int cpusBefore, int cpus, std::vector<RunningJob>& allJobs)
{
    jobs = &allJobs;
    for (; listening < cpusBefore + cpus; ++listening)
        if (!transport->listen(firstProcess + listening,
                               [this](const Envelope& each) { envelopeArrived(each); }))
            refuse("process", "is the first of its ranks' numbers, and another application has one of those");
    return firstProcess + cpusBefore;
}

template <class Action>
void RankApp::notify(RankApp& other, RunningJob& run, Picoseconds when, const char* name, Action action)
{
    run.activityBegins();
    other.atFromOutside(when, std::int64_t{host()} << 32U | notices++, name, [&run, action] {
        action();
        run.activityEnds();
    });
}

void RankApp::launch(RunningJob& run, int rank)
{
    notify(*this, run, now(), "launch", [this, &run, rank] {
        run.job->program().begin(rank, {now()}, released);
        runReleased(run, rank);
    });
}

void RankApp::runReleased(RunningJob& run, int rank)
{
    while (!released.empty()) {
        starting.swap(released);
        for (const auto& [operation, ready] : starting) {
            if (operation.kind == Operation::Kind::Send)
                send(run, rank, operation, ready);
            else if (operation.kind == Operation::Kind::Receive) {
                run.job->program().started(rank, operation.id, ready, released);
                if (const auto message = run.job->matcher().post(rank, {operation.address, operation.id}))
                    match(run, *message, operation.id, ready);
            } else
                compute(run, rank, operation, ready);
        }
        starting.clear();
    }
}

void RankApp::finishOperation(RunningJob& run, int rank, std::uint32_t id, const Moment& when)
{
    run.job->reached(rank, when);
    run.job->program().finished(rank, id, when, released);
}

void RankApp::send(RunningJob& run, int rank, const Operation& operation, const Moment& when)
{
    const bool eager = operation.amount <= eagerLimit;
    run.job->sent(operation);
    transmit(run, run.messages.add({operation, rank, now(), when, !eager}),
             eager || !handshake ? Eager : Announcement);
    run.job->program().started(rank, operation.id, when, released);
    if (!eager)
        return;
    // The call's cost delays whatever the rank does next, as that needs the same core.
    run.job->reached(rank, when.paddedTo(resources->freeAt(run.seats[rank].process + operation.cpu)));
    finishOperation(run, rank, operation.id, when);
}

void RankApp::transmit(RunningJob& run, Handle handle, Content content)
{
    const Message& message = run.messages[handle];
    const RunningJob::Seat& to = run.seats[message.send.address.peer];
    Envelope envelope;
    envelope.destination = to.host;
    // Always between the ranks' first processes, as only that keeps their messages in order.
    envelope.process = run.seats[message.source].process;
    envelope.toProcess = to.process;
    envelope.token = std::uint64_t{handle} << 32U | static_cast<std::uint32_t>(run.number);
    std::int64_t left = content == Announcement ? 0 : message.send.amount;
    do {
        envelope.bytes = std::min(left, largestMessage);
        left -= envelope.bytes;
        envelope.tag = left > 0 ? DataToBeContinued : content;
        run.activityBegins();
        transport->send(envelope);
    } while (left > 0);
}

void RankApp::envelopeArrived(const Envelope& envelope)
{
    RunningJob& run = (*jobs)[static_cast<std::uint32_t>(envelope.token)];
    const auto handle = static_cast<Handle>(envelope.token >> 32U);
    Message& message = run.messages[handle];
    const Address to = message.send.address;
    const Picoseconds took = now() - message.moment.time;
    const Picoseconds wire = std::min(envelope.wire, took);
    message.moment = message.moment.afterWire(wire)
                         .afterContention(std::min(envelope.contention, took - wire))
                         .paddedTo(now());
    if (envelope.tag == Data)
        completeReceive(run, handle);
    else if (envelope.tag != DataToBeContinued) {
        message.hasData = envelope.tag == Eager;
        message.announcementTook = wire;
        if (const auto receive =
                run.job->matcher().arrive(to.peer, {{message.source, to.tag, to.context}, handle}))
            match(run, handle, *receive, message.moment);
    }
    runReleased(run, to.peer);
    run.activityEnds();
}

/// The answer to an announcement, and the acknowledgement of the data, do not queue behind this host's own
/// data, as real adapters interleave them. The answer takes as long as the announcement would alone.
void RankApp::match(RunningJob& run, Handle handle, std::uint32_t receive, const Moment& when)
{
    Message& message = run.messages[handle];
    message.receive = receive;
    message.moment = when;
    if (message.hasData) {
        completeReceive(run, handle);
        return;
    }
    message.moment = message.moment.afterWire(message.announcementTook);
    RankApp& sender = *run.seats[message.source].app;
    notify(sender, run, message.moment.time, "clear to send",
           [&sender, &run, handle] { sender.transmit(run, handle, Data); });
}

void RankApp::completeReceive(RunningJob& run, Handle handle)
{
    const Message& message = run.messages[handle];
    run.job->received(message.source, message.send, message.sentAt, now());
    finishOperation(run, message.send.address.peer, message.receive, message.moment);
    if (!message.senderWaits) {
        run.messages.remove(handle);
        return;
    }
    RankApp& sender = *run.seats[message.source].app;
    notify(sender, run, now(), "received", [&sender, &run, handle] {
        const Message done = run.messages[handle];
        run.messages.remove(handle);
        sender.finishOperation(run, done.source, done.send.id,
                               done.moment.afterWire(sender.now() - done.moment.time));
        sender.runReleased(run, done.source);
    });
}

void RankApp::compute(RunningJob& run, int rank, const Operation& operation, const Moment& when)
{
    Picoseconds duration = operation.amount;
    if (operation.kind == Operation::Kind::Reduce)
        duration = resources->reduceTime(operation.amount);
    else if (operation.kind == Operation::Kind::EnterCollective)
        duration = resources->collectiveTime();
    run.job->program().started(rank, operation.id, when, released);
    if (duration == 0) {
        run.job->worked(rank, operation, now(), now());
        finishOperation(run, rank, operation.id, when);
        return;
    }
    const int core = (run.seats[rank].process + operation.cpu) % resources->coreCount();
    run.activityBegins();
    cores[core].waiting.push({&run, rank, operation, when, duration});
    if (cores[core].waiting.size() == 1)
        startComputing(core, when);
}

void RankApp::startComputing(int core, const Moment& free)
{
    cores[core].waiting.front().start = free;
    cores[core].otherWorkBefore = resources->workDone(core);
    checkComputation(core);
}

void RankApp::checkComputation(int core)
{
    RingQueue<Computation>& waiting = cores[core].waiting;
    const Computation current = waiting.front();
    const Picoseconds interrupted = resources->workDone(core) - cores[core].otherWorkBefore;
    const Picoseconds left = current.duration - (now() - current.start.time - interrupted);
    if (left > 0) {
        at(std::max(now(), resources->freeAt(core)) + left, "computed",
           [this, core] { checkComputation(core); });
        return;
    }
    resources->computed(core, current.duration);
    const bool isOverhead = current.operation.kind == Operation::Kind::EnterCollective;
    const Moment end = current.start.afterComputing(isOverhead ? 0 : current.duration).paddedTo(now());
    RunningJob& run = *current.run;
    run.job->worked(current.rank, current.operation, current.start.time, now());
    waiting.pop();
    if (!waiting.empty())
        startComputing(core, end);
    finishOperation(run, current.rank, current.operation.id, end);
    runReleased(run, current.rank);
    run.activityEnds();
}

} // namespace cowsim::ranks
