#include "cowsim/hosts/ethernet/FrameProtocol.h"

#include "cowsim/kernel/Registry.h"

namespace cowsim {

COWSIM_MODEL(FrameProtocol);

namespace {
constexpr int longestBackoff = 64;
constexpr int mostTimeouts = 1000;
} // namespace

void FrameProtocol::initialize(Stage stage)
{
    if (stage == Stage::Configure)
        configure();
    else if (stage == Stage::Discover)
        attachNics();
    else if (stage == Stage::Prepare && !onFabric())
        connectNeighbours();
    else if (stage == Stage::Verify && onFabric())
        fitFabric();
}

void FrameProtocol::configure()
{
    const std::int64_t mtu = intParameter("mtu", ethernet::leastPayload, 65536);
    headerBytes = intParameter("headerBytes", 0, mtu - 1);
    fragmentBytes = mtu - headerBytes;
    const std::int64_t windowFrames = intParameter("window", 1, 4096);
    window = static_cast<std::size_t>(windowFrames);
    sendQueue = static_cast<std::size_t>(intParameter("sendQueue", 1, 4096));
    acknowledgeEvery = std::min(windowFrames, intParameter("acknowledgeEvery", 1, 4096));
    acknowledgeDelay = timeParameter("acknowledgeDelay");
    resendTimeout = toPicoseconds(doubleParameter("resendTimeout", 1e-6, 1000));
    if (resendTimeout <= acknowledgeDelay)
        refuse("resendTimeout", "must be longer than acknowledgeDelay");
    sendCopies = intParameter("sendCopies", 0, 16);
    receiveCopies = intParameter("receiveCopies", 0, 16);
    extraCallCost = timeParameter("extraCallCost");
    extraPacketCost = timeParameter("extraPacketCost");
    nicCheckCost = timeParameter("nicCheckCost");
    polling = context().boolParameter("polling");
    protocolCore = static_cast<int>(intParameter("core", -1, 1023));
}

void FrameProtocol::attachNics()
{
    resources = &find<HostResources>("^.^.resources", "the host's resources");
    scheduler = &find<LinkScheduler>("^.scheduler", "a link scheduler");
    nics = findAll<EthernetNic>("^");
    if (nics.empty())
        throw InputError(context().path(), "needs at least one EthernetNic beside it");
    address = static_cast<int>(intParameter("address", onFabric() ? -1 : 0, std::numeric_limits<int>::max()));
    for (int nic = 0; nic < static_cast<int>(nics.size()); ++nic) {
        nics[nic]->attach(*resources, address,
                          {polling,
                           [this, nic](const std::vector<Frame*>& arrived) { takeFrames(nic, arrived); },
                           [this](int destination) { dequeue(connections.at(destination)); }});
        if (polling)
            resources->spin(coreFor(nic));
    }
}

void FrameProtocol::connectNeighbours()
{
    for (EthernetNic* nic : nics) {
        for (const int other : nic->neighbours()) {
            if (other == address)
                continue;
            Connection& connection = connectionTo(other);
            if (connection.links.empty() || connection.links.back() != nic)
                connection.links.push_back(nic);
        }
    }
}

/// As path MTU discovery would.
void FrameProtocol::fitFabric()
{
    const std::int64_t largest = nics.front()->link().framePayload();
    if (headerBytes + fragmentBytes <= largest)
        return;
    if (headerBytes >= largest)
        refuse("headerBytes", "leaves no room in the fabric's frames of " + std::to_string(largest) + " B");
    if (host() == 0)
        context().warn("the hosts' mtu of " + std::to_string(headerBytes + fragmentBytes) +
                       " B is lowered to the fabric's, " + std::to_string(largest) + " B");
    fragmentBytes = largest - headerBytes;
}

bool FrameProtocol::reaches(int other) const
{
    return onFabric() ? nics.front()->link().reaches(other) : connections.count(other) > 0;
}

/// On a fabric, a connection opens with its first frame.
FrameProtocol::Connection& FrameProtocol::connectionTo(int peer)
{
    const auto [entry, isNew] = connections.try_emplace(peer);
    Connection& connection = entry->second;
    if (isNew) {
        connection.peer = peer;
        connection.timeout = resendTimeout;
        if (onFabric())
            connection.links = nics;
    }
    return connection;
}

void FrameProtocol::finish()
{
    context().recordScalar("bytesDelivered", static_cast<double>(bytesDelivered), "B");
    context().recordScalar("misplacedFragments", static_cast<double>(misplacedFragments), "");
    context().recordScalar("framesResent", static_cast<double>(framesResent), "");
    context().recordScalar("duplicateFrames", static_cast<double>(duplicateFrames), "");
}

Picoseconds FrameProtocol::chargeCall(int process)
{
    return resources->work(resources->call(now(), process), process, Cause::Call, extraCallCost);
}

Picoseconds FrameProtocol::chargeSend(int core)
{
    return resources->work(resources->sendPacket(now(), core), core, Cause::Protocol, extraPacketCost);
}

void FrameProtocol::send(Envelope envelope)
{
    envelope.source = host();
    if (envelope.destination == envelope.source) {
        sendWithinHost(envelope, *resources);
        return;
    }
    if (!reaches(envelope.destination))
        throw InputError(context().path(), "cannot reach host " + std::to_string(envelope.destination));
    at(chargeCall(envelope.process), "posted", [this, envelope] {
        Connection& connection = connectionTo(envelope.destination);
        connection.unsent.push_back({envelope, 0, envelope.bytes});
        fillWindow(connection);
    });
}

void FrameProtocol::fillWindow(Connection& connection)
{
    while (!connection.unsent.empty() && connection.sent.size() < window &&
           connection.queued < sendQueue * connection.links.size()) {
        Fragment& rest = connection.unsent.front();
        const Fragment fragment{rest.message, rest.offset, std::min(rest.bytes, fragmentBytes)};
        rest.offset += fragment.bytes;
        if ((rest.bytes -= fragment.bytes) == 0)
            connection.unsent.pop_front();

        if (connection.sent.size() == 0)
            connection.resendAt = now() + connection.timeout;
        const Sequence sequence = connection.sent.add(fragment);
        ++connection.queued;
        const int core = coreFor(fragment.message.process);
        at(resources->copy(chargeSend(core), sendCopies * fragment.bytes, core), "framed",
           [this, &connection, sequence] { transmit(connection, sequence); });
    }
    watchForTimeout(connection);
}

void FrameProtocol::resend(Connection& connection, const std::vector<Sequence>& lost)
{
    for (const Sequence sequence : lost) {
        ++framesResent;
        ++connection.queued;
        at(chargeSend(coreFor(0)), "resent",
           [this, &connection, sequence] { transmit(connection, sequence); });
    }
}

void FrameProtocol::transmit(Connection& connection, Sequence sequence)
{
    const std::size_t link =
        scheduler->choose(connection.links, connection.turn++, headerBytes + fragmentBytes);
    const Fragment* fragment = connection.sent.transmit(sequence, link);
    if (!fragment) {
        dequeue(connection);
        return;
    }
    Frame* frame = newFrame(connection);
    frame->sequence = sequence;
    frame->fragment = *fragment;
    frame->payloadBytes += fragment->bytes;
    frame->last = fragment->offset + fragment->bytes == fragment->message.bytes;
    connection.unacknowledged = 0;
    connection.links[link]->transmit(frame);
}

void FrameProtocol::dequeue(Connection& connection)
{
    --connection.queued;
    fillWindow(connection);
}

/// Every frame acknowledges all that has come the other way.
Frame* FrameProtocol::newFrame(Connection& connection)
{
    Frame* frame = frames.acquire();
    frame->home = &frames;
    frame->source = host();
    frame->envelope = {};
    frame->last = true;
    frame->destination = connection.peer;
    frame->payloadBytes = headerBytes;
    frame->sequence = Frame::noData;
    frame->fragment = {};
    connection.received.describe(frame->acknowledgement);
    return frame;
}

void FrameProtocol::watchForTimeout(Connection& connection)
{
    if (connection.resendTimerSet || connection.sent.size() == 0)
        return;
    connection.resendTimerSet = true;
    // Progress ends a backoff and so brings the deadline forward, but a timer cannot be cancelled.
    at(std::min(connection.resendAt, now() + resendTimeout), "resend timer", [this, &connection] {
        connection.resendTimerSet = false;
        if (connection.sent.size() > 0 && now() >= connection.resendAt) {
            if (++connection.timeoutsInARow > mostTimeouts && onFabric())
                throw InputError(context().path(), "gives up on host " + std::to_string(connection.peer) +
                                                       " after " + std::to_string(mostTimeouts) +
                                                       " timeouts in a row");
            connection.timeout = std::min(2 * connection.timeout, longestBackoff * resendTimeout);
            connection.resendAt = now() + connection.timeout;
            resend(connection, connection.sent.expire());
        }
        watchForTimeout(connection);
    });
}

void FrameProtocol::takeFrames(int nic, const std::vector<Frame*>& arrived)
{
    const int core = coreFor(nic);
    Picoseconds done = polling ? now() : resources->interrupt(now(), core);
    done = resources->work(done, core, polling ? Cause::Poll : Cause::Interrupt,
                           nicCheckCost * static_cast<Picoseconds>(nics.size()));
    for (Frame* frame : arrived) {
        done = resources->work(resources->receivePacket(done, core), core, Cause::Protocol, extraPacketCost);
        done = resources->copy(done, receiveCopies * frame->fragment.bytes, core);
        at(done, "processed", [this, nic, frame] {
            process(nic, *frame);
            frame->release();
        });
    }
}

void FrameProtocol::process(int nic, const Frame& frame)
{
    Connection& connection = connectionTo(frame.source);
    const std::size_t outstanding = connection.sent.size();
    resend(connection, connection.sent.acknowledge(frame.acknowledgement));
    if (connection.sent.size() < outstanding) {
        connection.timeout = resendTimeout;
        connection.timeoutsInARow = 0;
        connection.resendAt = now() + resendTimeout;
        fillWindow(connection);
    }
    if (frame.sequence == Frame::noData)
        return;

    if (!connection.received.accept(frame.sequence, frame.fragment))
        ++duplicateFrames;
    reassemble(connection);
    if (connection.unacknowledged++ == 0)
        connection.acknowledgeAt = now() + acknowledgeDelay;
    if (connection.unacknowledged >= acknowledgeEvery)
        acknowledge(connection, nic);
    else
        acknowledgeLater(connection, nic);
}

void FrameProtocol::reassemble(Connection& connection)
{
    for (Fragment fragment; connection.received.pop(fragment);) {
        if (fragment.offset != connection.assembledBytes)
            ++misplacedFragments;
        bytesDelivered += fragment.bytes;
        if ((connection.assembledBytes += fragment.bytes) < fragment.message.bytes)
            continue;
        connection.assembledBytes = 0;
        at(chargeCall(fragment.message.receiver()), "received",
           [this, message = fragment.message] { deliver(message); });
    }
}

void FrameProtocol::acknowledge(Connection& connection, int nic)
{
    connection.unacknowledged = 0;
    at(chargeSend(coreFor(nic)), "acknowledged",
       [this, &connection, nic] { nics[nic]->transmit(newFrame(connection)); });
}

void FrameProtocol::acknowledgeLater(Connection& connection, int nic)
{
    if (connection.acknowledgeTimerSet || connection.unacknowledged == 0)
        return;
    connection.acknowledgeTimerSet = true;
    at(connection.acknowledgeAt, "acknowledge timer", [this, &connection, nic] {
        connection.acknowledgeTimerSet = false;
        if (connection.unacknowledged > 0 && now() >= connection.acknowledgeAt)
            acknowledge(connection, nic);
        acknowledgeLater(connection, nic);
    });
}

} // namespace cowsim
