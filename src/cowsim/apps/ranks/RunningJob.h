#pragma once

#include "cowsim/apps/ranks/ParallelJob.h"

namespace cowsim::ranks {

class RankApp;

/// What the hosts of a job share.
struct RunningJob {
    struct Seat {
        RankApp* app = nullptr;
        int host = 0;
        int process = 0; ///< of its cpu 0; the others follow
    };

    /// A message between its send and its receipt. Envelopes carry its handle, which stands for its header.
    struct Message {
        Operation send;
        int source = 0;
        Picoseconds sentAt = 0;
        Moment moment; ///< how far it has come
        bool senderWaits = false;
        bool hasData = false;
        Picoseconds announcementTook = 0;
        std::uint32_t receive = 0;
    };

    void activityBegins() { ++activities; }
    void activityEnds()
    {
        if (--activities == 0)
            watcher->requestObservation();
    }

    ParallelJob* job = nullptr;
    Context* watcher = nullptr;
    int number = 0;
    std::vector<Seat> seats;
    Slab<Message> messages;
    /// Computations, envelopes and timers. Without any, the job has ended or is stuck.
    std::int64_t activities = 0;
};

} // namespace cowsim::ranks
