#pragma once

#include "cowsim/apps/ranks/RunningJob.h"
#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/kernel/RingQueue.h"

namespace cowsim::ranks {

/// Runs the ranks that the launcher places on this host: its MPI library, and their computations.
class RankApp : public HostPart {
public:
    void initialize(Stage stage) override;

    int host() const { return transport->host(); }
    bool reaches(int other) const { return other == host() || transport->reaches(other); }
    /// The process number of the rank that has so many cpus of other ranks before it.
    int seat(int cpusBefore, int cpus, std::vector<RunningJob>& allJobs);
    void launch(RunningJob& run, int rank);

private:
    using Message = RunningJob::Message;
    enum Content : std::uint8_t { Eager, Announcement, Data, DataToBeContinued };

    struct Computation {
        RunningJob* run = nullptr;
        int rank = 0;
        Operation operation;
        Moment start;
        Picoseconds duration = 0;
    };

    /// Computations run in turn, and the transport's work interrupts them.
    struct Core {
        RingQueue<Computation> waiting; ///< the first is running
        Picoseconds otherWorkBefore = 0;
    };

    void runReleased(RunningJob& run, int rank);
    void finishOperation(RunningJob& run, int rank, std::uint32_t id, const Moment& when);
    void send(RunningJob& run, int rank, const Operation& operation, const Moment& when);
    void transmit(RunningJob& run, Handle handle, Content content);
    void envelopeArrived(const Envelope& envelope);
    void match(RunningJob& run, Handle handle, std::uint32_t receive, const Moment& when);
    void completeReceive(RunningJob& run, Handle handle);
    template <class Action>
    void notify(RankApp& other, RunningJob& run, Picoseconds when, const char* name, Action action);

    void compute(RunningJob& run, int rank, const Operation& operation, const Moment& when);
    void startComputing(int core, const Moment& free);
    void checkComputation(int core);

    std::int64_t eagerLimit = 0;
    bool handshake = false;
    int firstProcess = 0;
    int listening = 0; ///< processes, from the first
    MessageTransport* transport = nullptr;
    HostResources* resources = nullptr;
    std::vector<RunningJob>* jobs = nullptr;
    std::vector<Core> cores;
    Releases released;
    Releases starting;
    std::uint32_t notices = 0;
};

} // namespace cowsim::ranks
