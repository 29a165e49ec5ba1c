#include "cowsim/hosts/Uplink.h"

#include "cowsim/net/FrameLimit.h"

#include <algorithm>
#include <limits>
#include <typeinfo>
#include <utility>

namespace cowsim {

std::string Parcel::describe() const
{
    return std::to_string(payloadBytes) + " B for host " + std::to_string(destination) +
           ", of a message of " + std::to_string(envelope.bytes) + " B";
}

void Uplink::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        if (recovery == Recovery::ByUplink)
            resendDelay = toPicoseconds(part.doubleParameter("resendDelay", 1e-7, 1000));
        if (part.context().portCount() == 0)
            findPort();
    } else if (stage == Stage::Prepare && onFabric()) {
        if (const auto* limit = dynamic_cast<const FrameLimit*>(nic))
            pieceBytes = limit->framePayload();
        if (!cards)
            listCards();
    }
}

void Uplink::finish() const
{
    if (onFabric() && recovery == Recovery::ByUplink)
        part.context().recordScalar("packetsResent", static_cast<double>(resent), "");
}

void Uplink::findPort()
{
    const HostPart& inHost = part.keeper();
    const std::vector<PacketPort*> ports = inHost.findAll<PacketPort>("^.source");
    if (ports.empty())
        return;
    port = ports.front();
    nic = &inHost.find<Endpoint>("^.nic", "a NIC");
    port->onDelivery([this](Cycles /*now*/, const Packet& packet) { pieceArrived(packet); });
    port->onTaken([this] { pieceTaken(); });
    port->onLoss([this](Cycles /*now*/, const Packet& packet) { pieceLost(packet); });
}

void Uplink::readAddress()
{
    address =
        static_cast<int>(part.intParameter("address", onFabric() ? -1 : 0, std::numeric_limits<int>::max()));
}

void Uplink::requireFabric() const
{
    if (!onFabric())
        throw InputError(part.context().path(), "needs a fabric: put it in an ApplicationHost of a Cluster");
}

void Uplink::listCards()
{
    const auto list = std::make_shared<std::vector<const Card*>>();
    for (Card* other : part.findAll<Card>()) {
        if (!other->uplink.onFabric())
            continue;
        const auto number = static_cast<std::size_t>(other->uplink.host());
        list->resize(std::max(list->size(), number + 1));
        if (std::exchange((*list)[number], other) != nullptr)
            throw InputError(other->uplink.part.context().path(),
                             "is a second transport on its host's packet port, which serves one");
        other->uplink.cards = list;
    }
}

bool Uplink::reaches(int other) const
{
    const Card* peer = nullptr;
    if (!onFabric() && part.context().portCount() > 0)
        peer = dynamic_cast<const Card*>(part.context().link(0).peer);
    else if (onFabric() && port->reaches(host()) && port->reaches(other) &&
             static_cast<std::size_t>(other) < cards->size())
        peer = (*cards)[other];
    return peer != nullptr && peer != &card && typeid(*peer) == typeid(card) && peer->uplink.host() == other;
}

double Uplink::byteTime(const char* parameter) const
{
    return onFabric() && part.context().doubleParameter(parameter) == 0 ? 0
                                                                        : part.datarateParameter(parameter);
}

Picoseconds Uplink::linkTime(std::int64_t bytes) const
{
    return timeFor(bytes, nic->cyclesPerByte() * static_cast<double>(part.context().cycleLength()));
}

Parcel& Uplink::newParcel(int destination, std::int64_t payloadBytes, const Envelope& envelope, bool last)
{
    Parcel& parcel = *parcels.acquire();
    parcel.destination = destination;
    parcel.payloadBytes = payloadBytes;
    parcel.dataBytes = payloadBytes;
    parcel.envelope = envelope;
    parcel.last = last;
    parcel.kind = 0;
    return parcel;
}

void Uplink::send(Parcel& parcel, Picoseconds from, Picoseconds until)
{
    parcel.sender = this;
    if (!onFabric()) {
        card.parcelLeaves(parcel, until);
        part.sendAt(until, 0, &parcel);
        return;
    }
    // The link starts as early as it can without running out of bytes.
    lastSubmission = std::max({lastSubmission, from, until - linkTime(parcel.payloadBytes)});
    if (lastSubmission <= part.now() && deferred == 0) {
        submit(parcel);
        return;
    }
    ++deferred;
    part.at(lastSubmission, "submit", [this, &parcel] {
        --deferred;
        submit(parcel);
    });
}

void Uplink::submit(Parcel& parcel)
{
    const bool recovers = recovery == Recovery::ByUplink;
    if (recovers) {
        Parcel* before = std::exchange(latestTo[parcel.destination], &parcel);
        parcel.follower = nullptr;
        parcel.follows = before != nullptr;
        if (before != nullptr)
            before->follower = &parcel;
    }
    const auto flow = static_cast<std::uint32_t>(parcel.envelope.process) << 16U ^
                      static_cast<std::uint32_t>(parcel.envelope.receiver());
    parcel.firstLoss = never;
    parcel.piecesMissing = 0;
    for (std::int64_t left = parcel.payloadBytes; left > 0 || parcel.piecesMissing == 0;) {
        const auto bytes = static_cast<Flits>(recovers ? std::min(left, pieceBytes) : left);
        left -= bytes;
        ++parcel.piecesMissing;
        queued.push({&parcel, bytes, part.now(), left == 0});
        port->submit(parcel.destination, bytes, nextId++, &parcel, flow);
    }
}

void Uplink::pieceTaken()
{
    part.catchUp();
    const Piece piece = queued.front();
    queued.pop();
    const Picoseconds now = part.now();
    const Picoseconds due = piece.submitted + part.context().cycleLength();
    // Waiting for the message's own earlier pieces is no contention.
    messageWait += std::max<Picoseconds>(0, now - (messageWire > 0 ? std::max(due, linkFreeAt) : due));
    linkFreeAt = now + linkTime(piece.bytes);
    Parcel& parcel = *piece.parcel;
    if (piece.endsParcel && parcel.last) {
        parcel.envelope.wire = std::exchange(messageWire, 0);
        parcel.envelope.contention = std::exchange(messageWait, 0);
    } else
        messageWire += linkFreeAt - now;
    if (piece.endsParcel) {
        parcel.dueAt = now;
        card.parcelLeaves(parcel, linkFreeAt);
    }
}

void Uplink::pieceLost(const Packet& packet)
{
    auto* parcel = static_cast<Parcel*>(packet.cargo);
    if (recovery == Recovery::ByCard) {
        card.parcelLost(*parcel);
        return;
    }
    part.atFromOutside(part.now() + waitAfterLoss(*parcel), packet.id, "resend",
                       [this, parcel, bytes = packet.payloadBytes, flow = packet.flow] {
                           ++resent;
                           port->resubmit(parcel->destination, bytes, nextId++, parcel, flow);
                       });
}

/// Frames are dropped by full buffers, which drain. Other fabrics drop only where a link has failed, and
/// that may be for good.
Picoseconds Uplink::waitAfterLoss(Parcel& parcel) const
{
    if (pieceBytes < largestPayload)
        return resendDelay;
    parcel.firstLoss = std::min(parcel.firstLoss, part.now());
    const Picoseconds outage = part.now() - parcel.firstLoss;
    if (outage > toPicoseconds(100))
        throw InputError(part.context().path(), "gives up on host " + std::to_string(parcel.destination) +
                                                    ": the fabric has dropped a packet for it for 100 s");
    return std::max(resendDelay, outage / 8);
}

void Uplink::pieceArrived(const Packet& packet)
{
    auto* parcel = dynamic_cast<Parcel*>(packet.cargo);
    if (parcel == nullptr)
        return; // background traffic, which the NIC discards
    part.catchUp();
    if (--parcel->piecesMissing > 0)
        return;
    const Picoseconds flight = (packet.wireCycles + packet.itbCycles) * part.context().cycleLength();
    parcel->envelope.wire += flight;
    parcel->dueAt += flight;
    if (recovery == Recovery::ByCard)
        handOver(*parcel);
    else
        handOverInOrder(parcel);
}

/// The links between a sender's parcels stand for the sequence numbers in their headers.
void Uplink::handOverInOrder(Parcel* parcel)
{
    while (parcel != nullptr && !parcel->follows && parcel->piecesMissing == 0) {
        Parcel* next = parcel->follower;
        if (next != nullptr)
            next->follows = false;
        else
            parcel->sender->latestTo.erase(parcel->destination);
        handOver(*parcel);
        parcel = next;
    }
}

void Uplink::arrive(const Message& message)
{
    handOver(*static_cast<Parcel*>(message.payload));
}

void Uplink::handOver(Parcel& parcel)
{
    if (onFabric())
        parcel.envelope.contention += std::max<Picoseconds>(0, part.now() - parcel.dueAt);
    card.parcelArrived(parcel);
    if (recovery == Recovery::ByUplink)
        parcel.sender->parcels.release(&parcel);
}

} // namespace cowsim
