#pragma once

#include "cowsim/apps/ranks/Operation.h"
#include "cowsim/apps/ranks/Slab.h"

#include <map>
#include <optional>
#include <tuple>

namespace cowsim::ranks {

/// MPI's two queues for each rank: receives that wait for a message, and messages that wait for a receive.
/// The oldest match wins. Both are known by a handle of the caller's.
class Matcher {
public:
    struct Waiting {
        Address address;
        Handle handle = noHandle;
    };

    explicit Matcher(int ranks) : receives(ranks), messages(ranks) {}

    /// Takes out the message that this receive gets; without one, the receive waits.
    std::optional<Handle> post(int rank, const Waiting& receive)
    {
        return takeOrWait(messages[rank], receives[rank], receive, true);
    }
    /// Takes out the receive that gets this message; without one, the message waits.
    std::optional<Handle> arrive(int rank, const Waiting& message)
    {
        return takeOrWait(receives[rank], messages[rank], message, false);
    }

    std::vector<Waiting> receivesOf(int rank) const { return contents(receives[rank]); }
    std::vector<Waiting> messagesFor(int rank) const { return contents(messages[rank]); }

private:
    struct Entry {
        Waiting waiting;
        Handle previous = noHandle;
        Handle next = noHandle;
        std::uint64_t age = 0;
    };
    /// By context, source, tag and age.
    using Index = std::map<std::tuple<int, int, int, std::uint64_t>, Handle>;
    /// A list, oldest first. It gets an index when a search has to go far, and loses it when it is empty.
    struct Queue {
        Handle first = noHandle;
        Handle last = noHandle;
        std::unique_ptr<Index> index;
    };

    std::optional<Handle> takeOrWait(Queue& searched, Queue& joined, const Waiting& newcomer, bool isReceive);
    Handle search(Queue& queue, const Address& address, bool isReceive);
    Handle searchIndex(const Index& index, const Address& address, bool isReceive) const;
    void append(Queue& queue, const Waiting& waiting);
    void remove(Queue& queue, Handle place);
    Index::key_type keyOf(Handle place) const;
    std::vector<Waiting> contents(const Queue& queue) const;

    std::vector<Queue> receives;
    std::vector<Queue> messages;
    Slab<Entry> entries;
    std::uint64_t nextAge = 0;
};

} // namespace cowsim::ranks
