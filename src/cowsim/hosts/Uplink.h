#pragma once

#include "cowsim/hosts/Envelope.h"
#include "cowsim/hosts/HostPart.h"
#include "cowsim/kernel/RingQueue.h"
#include "cowsim/net/Endpoint.h"
#include "cowsim/net/PacketPort.h"

#include <memory>
#include <unordered_map>
#include <vector>

namespace cowsim {

class Card;
class Uplink;

/// One packet of a card.
class Parcel : public Payload {
public:
    int destination = 0;
    std::int64_t payloadBytes = 0; ///< with the card's own header
    std::int64_t dataBytes = 0;    ///< without it
    Envelope envelope;             ///< of the message that it is a part of
    bool last = false;             ///< of that message
    int kind = 0;                  ///< the card's own

    std::string describe() const override;

private:
    friend class Uplink;

    Uplink* sender = nullptr;
    Picoseconds dueAt = 0; ///< when the NIC took its end, and then when an empty network would deliver it
    Picoseconds firstLoss = never;
    std::int64_t piecesMissing = 0;
    Parcel* follower = nullptr; ///< the next one to the same host
    bool follows = false;       ///< an earlier one to that host is under way
};

/// Where a card's packets go: over its own cable if it has one, and else through the host's packet port
/// into any fabric. So one model of a card serves both.
///
/// A fabric may reorder and drop packets. Unless the card recovers by itself, the uplink does it as a
/// NIC's hardware would: it hands packets over in order, and sends a dropped one again after the card's
/// `resendDelay`. It keeps nothing about a host while no packet is under way to it.
class Uplink {
public:
    enum class Recovery : std::uint8_t { ByUplink, ByCard };

    Uplink(HostPart& itsPart, Card& itsCard, Recovery how) : part(itsPart), card(itsCard), recovery(how) {}

    /// The card passes on each stage, and finish().
    void initialize(Stage stage);
    void finish() const;
    /// The card passes on what comes over its own cable.
    void arrive(const Message& message);

    /// From the card's parameter `address`. A fabric numbers its hosts itself.
    void readAddress();
    void setAddress(int number) { address = number; }
    bool onFabric() const { return port != nullptr; }
    /// In Stage::Configure, for a card that cannot drive a cable of its own.
    void requireFabric() const;
    int host() const { return onFabric() ? port->hostNumber() : address; }
    /// Whether another host has a card of this kind, on the cable or on the fabric.
    bool reaches(int other) const;
    /// The byte time of a parameter with @unit(bps). On a fabric it may be 0bps, for no limit of the card's.
    double byteTime(const char* parameter) const;
    /// The largest packet that the fabric does not cut into frames.
    std::int64_t framePayload() const { return pieceBytes; }

    /// One that is recycled when Card::parcelArrived() returns.
    Parcel& newParcel(int destination, std::int64_t payloadBytes, const Envelope& envelope, bool last);
    /// The card puts out the first byte at `from` and the last at `until`.
    void send(Parcel& parcel, Picoseconds from, Picoseconds until);

private:
    /// What waits in the packet port: a parcel, or as much of it as fits a frame.
    struct Piece {
        Parcel* parcel = nullptr;
        Flits bytes = 0;
        Picoseconds submitted = 0;
        bool endsParcel = false;
    };

    void findPort();
    void listCards();
    Picoseconds linkTime(std::int64_t bytes) const;
    void submit(Parcel& parcel);
    void pieceTaken();
    void pieceLost(const Packet& packet);
    Picoseconds waitAfterLoss(Parcel& parcel) const;
    void pieceArrived(const Packet& packet);
    void handOverInOrder(Parcel* parcel);
    void handOver(Parcel& parcel);

    HostPart& part;
    Card& card;
    Recovery recovery;
    int address = -1;
    Picoseconds resendDelay = 0;

    PacketPort* port = nullptr;
    const Endpoint* nic = nullptr;
    std::shared_ptr<std::vector<const Card*>> cards; ///< by host; one list serves all
    std::int64_t pieceBytes = largestPayload;

    Pool<Parcel> parcels;
    Picoseconds lastSubmission = 0;
    int deferred = 0;
    RingQueue<Piece> queued;
    std::unordered_map<int, Parcel*> latestTo;
    std::int64_t nextId = 0;
    std::int64_t resent = 0;

    Picoseconds linkFreeAt = 0;
    Picoseconds messageWire = 0; ///< of the pieces of a message that the NIC has taken so far
    Picoseconds messageWait = 0;
};

/// A HostPart that sends through an Uplink.
class Card {
public:
    Card(const Card&) = delete;
    Card& operator=(const Card&) = delete;
    virtual ~Card() = default;

protected:
    friend class Uplink;

    explicit Card(HostPart& self, Uplink::Recovery recovery = Uplink::Recovery::ByUplink)
        : uplink(self, *this, recovery)
    {
    }

    virtual void parcelArrived(Parcel& parcel) = 0;
    /// The link has taken a parcel, whose last byte leaves at `when`.
    virtual void parcelLeaves(const Parcel& /*parcel*/, Picoseconds /*when*/) {}
    /// With Recovery::ByCard, to free it. The call comes from outside the host, and must change no result.
    virtual void parcelLost(Parcel& /*parcel*/) {}

    Uplink uplink;
};

} // namespace cowsim
