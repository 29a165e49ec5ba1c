#pragma once

#include "cowsim/hosts/MessageTransport.h"

#include <deque>
#include <map>
#include <vector>

namespace cowsim {

using Sequence = std::int64_t;

/// The part of a message that one frame carries.
struct Fragment {
    Envelope message;
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
};

struct Acknowledgement {
    Sequence next = 0;          ///< everything before it has arrived
    std::vector<Sequence> held; ///< later frames that have arrived too
};

/// The frames that a connection has numbered and that are not yet acknowledged.
///
/// Frames overtake each other across links but never on one. So a gap alone says nothing, while a frame
/// is lost once a later one on the same link is acknowledged.
class SendWindow {
public:
    std::size_t size() const { return frames.size(); }
    Sequence add(const Fragment& fragment);
    /// Notes that a frame leaves on a link. Null if it has been acknowledged since it was due.
    const Fragment* transmit(Sequence sequence, std::size_t link);
    /// Returns the frames now known to be lost. Each is due again, and is not named twice.
    std::vector<Sequence> acknowledge(const Acknowledgement& acknowledgement);
    /// After a timeout: gives up on every frame that has left and is not acknowledged.
    std::vector<Sequence> expire();

private:
    struct Entry {
        Fragment fragment;
        std::size_t link = 0;
        std::int64_t order = 0; ///< of its last transmission, from 1; 0 while it is due
        int transmissions = 0;
        bool arrived = false;
    };

    void markArrived(Entry& entry);
    std::vector<Sequence> giveUp(bool all);

    Sequence first = 0;
    std::deque<Entry> frames;
    std::int64_t transmitted = 0;
    std::vector<std::int64_t> lastArrivedOn;
};

/// Puts a connection's frames back in order, and discards duplicates.
class ReceiveWindow {
public:
    /// False for a duplicate.
    bool accept(Sequence sequence, const Fragment& fragment);
    /// Takes the next fragment in order, if it is here.
    bool pop(Fragment& fragment);
    void describe(Acknowledgement& acknowledgement) const;

private:
    Sequence next = 0;
    std::map<Sequence, Fragment> held;
};

} // namespace cowsim
