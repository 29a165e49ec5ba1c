#include "cowsim/apps/ranks/EventQueue.h"
#include "cowsim/apps/ranks/ParallelJob.h"
#include "cowsim/hosts/HostPart.h"
#include "cowsim/kernel/Registry.h"

namespace cowsim::ranks {

/// Runs all ranks of a job on the LogGOPS model (Hoefler, Schneider and Lumsdaine, 2010), which has no
/// contention. It keeps its own queue, as the model's results depend on a fixed order of simultaneous events.
class LogGops : public HostPart {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            latency = timeParameter("latency");
            overhead = timeParameter("overhead");
            gap = timeParameter("gap");
            byteGap = doubleParameter("byteGap", 0, 1e-6) * 1e12;
            byteOverhead = doubleParameter("byteOverhead", 0, 1e-6) * 1e12;
            reduceByteCost = doubleParameter("reduceByteCost", 0, 1e-6) * 1e12;
            eagerLimit = intParameter("eagerLimit", 0, std::numeric_limits<std::int64_t>::max());
        } else if (stage == Stage::Start) {
            job = &find<ParallelJob>("^.job", "a job");
            program = &job->program();
            cpus = program->cpus();
            clocksPerRank = cpus + 2 * program->nics();
            clocks.resize(program->ranks() * clocksPerRank);
            lines.resize(program->ranks());
            job->begin(0);
            for (int rank = 0; rank < program->ranks(); ++rank) {
                program->begin(rank, {}, freed);
                if (!program->watchesStarts())
                    postFirstReceives(rank);
                enqueue(rank, freed);
            }
            runDueEvents();
        }
    }

private:
    enum class Step : std::uint8_t { Send, Arrival, Work, Receive };

    struct Task {
        Operation operation;
        Moment moment; ///< when it became ready, or how far its message has come
        Picoseconds sentAt = 0;
        std::uint64_t number = 0;
        int rank = 0;
        Handle behind = noHandle;
        Step step = Step::Work;
    };

    /// Tasks of one rank and step that wait for the same clocks, by number. Only the first is in the queue,
    /// which saves putting all of them back each time that one runs.
    struct Line {
        Handle first = noHandle;
        Handle last = noHandle;
    };

    static Step stepOf(const Operation& operation)
    {
        if (operation.kind == Operation::Kind::Send)
            return Step::Send;
        return operation.kind == Operation::Kind::Receive ? Step::Receive : Step::Work;
    }

    /// A message uses the receiver's clocks of the sender's cpu and nic numbers.
    static int placeOf(const Task& task)
    {
        return task.step == Step::Arrival ? task.operation.address.peer : task.rank;
    }
    Moment& cpuOf(const Task& task) { return clocks[placeOf(task) * clocksPerRank + task.operation.cpu]; }
    Moment& nicOf(const Task& task)
    {
        const int side = task.step == Step::Arrival ? 1 : 0;
        return clocks[placeOf(task) * clocksPerRank + cpus + 2 * std::size_t{task.operation.nic} + side];
    }
    const Moment& earliestStart(const Task& task)
    {
        const Moment& cpuFree = later(task.moment, cpuOf(task));
        return task.step <= Step::Arrival ? later(cpuFree, nicOf(task)) : cpuFree;
    }

    /// Schedules often post all their receives at once. No message can come before these, so they need no
    /// event.
    void postFirstReceives(int rank)
    {
        const auto isReceive = [](const Released& each) { return stepOf(each.operation) == Step::Receive; };
        for (const Released& each : freed)
            if (isReceive(each))
                job->matcher().post(rank, {each.operation.address, each.operation.id});
        freed.erase(std::remove_if(freed.begin(), freed.end(), isReceive), freed.end());
    }

    void enqueue(int rank, Releases& released)
    {
        if (released.empty())
            return;
        for (const Step step : {Step::Send, Step::Receive, Step::Work})
            for (const auto& [operation, ready] : released)
                if (stepOf(operation) == step)
                    queueAtEarliest(tasks.add({operation, ready, 0, nextNumber++, rank, noHandle, step}));
        released.clear();
    }

    void queueAtEarliest(Handle handle)
    {
        const Task& task = tasks[handle];
        queue.push({std::max(present, earliestStart(task).time), task.number, handle});
    }

    void runDueEvents()
    {
        while (queue.hasDue())
            run(queue.takeDue());
        present = queue.advance();
        if (present != never) {
            at(present, "ranks", [this] { runDueEvents(); });
            return;
        }
        Picoseconds end = 0;
        for (int rank = 0; rank < program->ranks(); ++rank)
            for (std::size_t cpu = 0; cpu < cpus; ++cpu) {
                job->reached(rank, clocks[rank * clocksPerRank + cpu]);
                end = std::max(end, clocks[rank * clocksPerRank + cpu].time);
            }
        at(end, "end", [this] {
            const std::string stuck =
                job->conclude([this](Handle message) { return !isEager(tasks[message]); });
            context().endRun(stuck.empty() ? Outcome::Done : Outcome::Deadlocked, stuck);
        });
    }

    void run(Handle handle)
    {
        Task& task = tasks[handle];
        if (task.step == Step::Receive) {
            post(handle);
            return;
        }
        const Moment start = earliestStart(task);
        Line& line = lines[placeOf(task)][static_cast<std::size_t>(task.step)];
        if (start.time > present) {
            putBack(handle, line);
            return;
        }
        const Handle next = task.behind;
        task.behind = noHandle;
        if (line.first == handle)
            line.first = next;
        task.moment = start.paddedTo(present);
        if (task.step == Step::Send)
            send(handle);
        else if (task.step == Step::Arrival)
            takeIn(handle);
        else
            work(handle);
        if (next != noHandle)
            queueAtEarliest(next);
    }

    void putBack(Handle handle, Line& line)
    {
        const Task& task = tasks[handle];
        if (line.first == noHandle)
            line = {handle, handle};
        else if (Task& last = tasks[line.last]; last.number < task.number &&
                                                last.operation.cpu == task.operation.cpu &&
                                                last.operation.nic == task.operation.nic) {
            last.behind = line.last = handle;
            return;
        }
        queueAtEarliest(handle);
    }

    void work(Handle handle)
    {
        const Task& task = tasks[handle];
        const Operation& operation = task.operation;
        Picoseconds duration = operation.kind == Operation::Kind::Compute ? operation.amount : 0;
        if (operation.kind == Operation::Kind::Reduce)
            duration = timeFor(operation.amount, reduceByteCost);
        const Moment& end = cpuOf(task) = task.moment.afterComputing(duration);
        job->worked(task.rank, operation, present, end.time);
        program->started(task.rank, operation.id, task.moment, freed);
        program->finished(task.rank, operation.id, end, freed);
        enqueue(task.rank, freed);
        tasks.remove(handle);
    }

    bool isEager(const Task& message) const { return message.operation.amount <= eagerLimit; }
    static Picoseconds afterFirstByte(const Task& message, double byteTime)
    {
        return timeFor(std::max<std::int64_t>(message.operation.amount - 1, 0), byteTime);
    }

    void send(Handle handle)
    {
        Task& task = tasks[handle];
        const Moment start = task.moment;
        const Moment& end = cpuOf(task) = start.afterOverhead(overhead + afterFirstByte(task, byteOverhead));
        nicOf(task) = start.afterWire(gap + afterFirstByte(task, byteGap));
        job->sent(task.operation);
        task.sentAt = present;
        task.step = Step::Arrival;
        task.moment = start.afterOverhead(overhead).afterWire(latency);
        task.number = nextNumber++;
        queue.push({task.moment.time, task.number, handle});
        program->started(task.rank, task.operation.id, start, freed);
        if (isEager(task))
            program->finished(task.rank, task.operation.id, end, freed);
        enqueue(task.rank, freed);
    }

    void takeIn(Handle handle)
    {
        Task& task = tasks[handle];
        const Moment start = task.moment;
        const Picoseconds onWire = afterFirstByte(task, byteGap);
        const Picoseconds onCpu = afterFirstByte(task, byteOverhead);
        nicOf(task) = start.afterWire(gap + onWire);
        task.moment = cpuOf(task) =
            start.afterWire(onWire).afterOverhead(overhead + std::max<Picoseconds>(onCpu - onWire, 0));
        const Address& to = task.operation.address;
        if (const auto receive = job->matcher().arrive(to.peer, {{task.rank, to.tag, to.context}, handle}))
            match(handle, *receive, start);
    }

    void post(Handle handle)
    {
        const Task& task = tasks[handle];
        const Operation& receive = task.operation;
        const Moment& cpu = cpuOf(task);
        const Moment start = (cpu.time == present ? later(task.moment, cpu) : task.moment).paddedTo(present);
        program->started(task.rank, receive.id, start, freed);
        if (const auto message = job->matcher().post(task.rank, {receive.address, receive.id}))
            match(*message, receive.id, start);
        else
            enqueue(task.rank, freed);
        tasks.remove(handle);
    }

    void match(Handle handle, std::uint32_t receive, const Moment& when)
    {
        Task& message = tasks[handle];
        const int receiver = message.operation.address.peer;
        const Moment end = later(message.moment, when);
        job->received(message.rank, message.operation, message.sentAt, end.time);
        program->finished(receiver, receive, end, freed);
        if (!isEager(message)) {
            message.step = Step::Send;
            cpuOf(message) = later(cpuOf(message), when);
            nicOf(message) = later(nicOf(message), when);
            program->finished(message.rank, message.operation.id, later(when, cpuOf(message)),
                              message.rank == receiver ? freed : freedAtSender);
            if (message.rank < receiver)
                enqueue(message.rank, freedAtSender);
        }
        enqueue(receiver, freed);
        enqueue(message.rank, freedAtSender);
        tasks.remove(handle);
    }

    Picoseconds latency = 0;
    Picoseconds overhead = 0;
    Picoseconds gap = 0;
    double byteGap = 0;
    double byteOverhead = 0;
    double reduceByteCost = 0;
    std::int64_t eagerLimit = 0;

    ParallelJob* job = nullptr;
    Program* program = nullptr;
    std::size_t cpus = 1;
    std::size_t clocksPerRank = 0;
    std::vector<Moment>
        clocks; ///< when each is free: a rank's cpus, then each nic's sending and receiving side
    std::vector<std::array<Line, 3>> lines;
    Slab<Task> tasks;
    EventQueue queue;
    Picoseconds present = 0;
    std::uint64_t nextNumber = 0;
    Releases freed;
    Releases freedAtSender;
};

COWSIM_MODEL(LogGops);

} // namespace cowsim::ranks
