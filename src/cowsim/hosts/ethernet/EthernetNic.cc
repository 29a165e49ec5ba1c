#include "cowsim/hosts/ethernet/EthernetNic.h"

#include "cowsim/kernel/Registry.h"

namespace cowsim {

COWSIM_MODEL(EthernetNic);

void EthernetNic::initialize(Stage stage)
{
    uplink.initialize(stage);
    if (stage != Stage::Configure)
        return;
    wire.byteTime = uplink.byteTime("datarate");
    latency = timeParameter("latency");
    interruptGap = timeParameter("interruptGap");
    lossRate = doubleParameter("lossRate", 0, 0.5);
    losses = randomStream("losses");
    otherFrameBytes = intParameter("otherFrameBytes", ethernet::leastPayload, 65536);
    const double otherLoad = doubleParameter("otherLoad", 0, 0.95);
    if (otherLoad > 0) {
        if (wire.byteTime == 0)
            refuse("otherLoad", "is a share of the card's datarate, so that must be given too");
        const std::int64_t slot = ethernet::wireBytes(otherFrameBytes) + ethernet::gap;
        meanOtherInterval = static_cast<double>(slot) * wire.byteTime / std::max(otherLoad, 1e-5);
        otherArrivals = randomStream("other traffic");
        nextOtherFrame = std::llround(otherArrivals.exponential(meanOtherInterval));
    }
}

void EthernetNic::finish()
{
    context().recordScalar("framesSent", static_cast<double>(framesSent), "");
    context().recordScalar("framesLost", static_cast<double>(framesLost), "");
}

void EthernetNic::attach(HostResources& itsResources, int itsHost, Driver itsDriver)
{
    resources = &itsResources;
    uplink.setAddress(itsHost);
    driver = std::move(itsDriver);
    if (driver.polls)
        interruptGap = 0;
}

std::vector<int> EthernetNic::neighbours() const
{
    const Link cable = context().portCount() > 0 ? context().link(0) : Link{};
    if (const EthernetNic* nic = nicAt(cable))
        return {nic->host()};
    std::vector<int> hosts;
    for (int port = 0; cable.peer && port < cable.peer->context().portCount(); ++port)
        if (const EthernetNic* nic = nicAt(cable.peer->context().link(port)); nic && nic != this)
            hosts.push_back(nic->host());
    return hosts;
}

void EthernetNic::transmit(Frame* frame)
{
    unfetchedBytes += ethernet::wireBytes(frame->payloadBytes);
    enqueue(sending, frame);
}

Picoseconds EthernetNic::timeToSend(std::int64_t payloadBytes) const
{
    return std::max<Picoseconds>(0, wire.freeAt - now()) +
           timeFor(unfetchedBytes + ethernet::wireBytes(payloadBytes), wire.byteTime);
}

void EthernetNic::arrive(int /*port*/, const Message& message)
{
    uplink.arrive(message);
}

void EthernetNic::parcelArrived(Parcel& parcel)
{
    auto* frame = static_cast<Frame*>(&parcel);
    frame->fragment.message.wire = parcel.envelope.wire;
    frame->fragment.message.contention = parcel.envelope.contention;
    if (lossRate > 0 && losses.uniform() < lossRate) {
        ++framesLost;
        frame->release();
        return;
    }
    at(now() + latency, "received", [this, frame] { enqueue(receiving, frame); });
}

void EthernetNic::enqueue(DmaEngine& engine, Frame* frame)
{
    engine.frames.push_back(frame);
    if (engine.frames.size() == 1)
        startDma(engine);
}

void EthernetNic::startDma(DmaEngine& engine)
{
    const std::int64_t bytes = ethernet::header + engine.frames.front()->payloadBytes;
    at(resources->transfer(now(), bytes), "DMA done", [this, &engine] {
        Frame* frame = engine.frames.front();
        engine.frames.pop_front();
        if (!engine.frames.empty())
            startDma(engine);
        (this->*engine.done)(frame);
    });
}

void EthernetNic::fetched(Frame* frame)
{
    const Picoseconds ready = now() + latency;
    unfetchedBytes -= ethernet::wireBytes(frame->payloadBytes);
    ++framesSent;
    sendOtherTraffic(ready);
    const Picoseconds start = std::max(ready, wire.freeAt);
    uplink.send(*frame, start, wire.send(ready, frame->payloadBytes));
}

void EthernetNic::parcelLeaves(const Parcel& parcel, Picoseconds when)
{
    if (static_cast<const Frame&>(parcel).sequence != Frame::noData)
        at(when, "sent", [this, destination = parcel.destination] { driver.sent(destination); });
}

/// Other traffic only takes up the wire, so it needs no events: it is caught up with before each frame.
void EthernetNic::sendOtherTraffic(Picoseconds until)
{
    for (; nextOtherFrame <= until;
         nextOtherFrame += std::llround(otherArrivals.exponential(meanOtherInterval)))
        wire.send(nextOtherFrame, otherFrameBytes);
}

void EthernetNic::stored(Frame* frame)
{
    ring.push_back(frame);
    if (ring.size() > 1)
        return;
    if (now() >= nextInterrupt)
        notifyDriver();
    else
        at(nextInterrupt, "interrupt", [this] { notifyDriver(); });
}

void EthernetNic::notifyDriver()
{
    nextInterrupt = now() + interruptGap;
    driver.received(ring);
    ring.clear();
}

} // namespace cowsim
