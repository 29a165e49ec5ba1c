#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/RemoteMemory.h"
#include "cowsim/hosts/Uplink.h"
#include "cowsim/kernel/Registry.h"

#include <algorithm>
#include <deque>

namespace cowsim {

/// A NIC in the manner of Quadrics Elan4. A message is a put, and a get asks the other NIC for a put back.
class ElanNic : public RemoteMemory, public Card {
public:
    ElanNic() : Card(static_cast<HostPart&>(*this)) {}

    void initialize(Stage stage) override
    {
        uplink.initialize(stage);
        if (stage == Stage::Configure) {
            uplink.readAddress();
            linkByteTime = uplink.byteTime("datarate");
            headerBytes = intParameter("headerBytes", 1, 65536);
            shortLimit = intParameter("shortLimit", 0, 65536);
            blockBytes = intParameter("dmaBlock", 1, largestMessage);
            latency = timeParameter("latency");
            dmaSetupTime = timeParameter("dmaSetupTime");
            readLatency = timeParameter("readLatency");
            freeReads = intParameter("readsInFlight", 1, 1024);
        } else if (stage == Stage::Discover) {
            resources = &find<HostResources>("^.resources", "the host's resources");
            if (context().portCount() > 1)
                throw InputError(context().path(), "has " + std::to_string(context().portCount()) +
                                                       " ports, but an Elan NIC has one");
        }
    }

    void finish() override
    {
        context().recordScalar("dmaSetups", static_cast<double>(dmaSetups), "");
        uplink.finish();
    }

    int host() const override { return uplink.host(); }
    bool reaches(int other) const override { return uplink.reaches(other); }

    void send(Envelope envelope) override
    {
        envelope.source = host();
        if (envelope.destination == envelope.source)
            sendWithinHost(envelope, *resources);
        else
            issue(envelope, isShort(envelope) ? envelope.bytes : 0, [this, envelope] { put(envelope); });
    }

    void get(Envelope envelope) override
    {
        envelope.source = host();
        issue(envelope, 0, [this, envelope] { emitPacket({envelope, 0, Request, true}); });
    }

private:
    enum Kind : std::uint8_t { Put, Request, Reply };

    struct Block {
        Envelope envelope;
        std::int64_t bytes = 0;
        Kind kind = Put;
        bool last = false;
    };

    bool isShort(const Envelope& envelope) const { return envelope.bytes <= shortLimit; }

    /// The CPU writes a command, and any data that go with it, across the bus.
    void issue(const Envelope& envelope, std::int64_t bytes, std::function<void()> then)
    {
        at(resources->call(now(), envelope.process), "issued", [this, bytes, then = std::move(then)] {
            at(resources->transfer(now(), headerBytes + bytes), "command", then);
        });
    }

    /// A short put has its data in the command, unless it would overtake a long one of its process.
    void put(const Envelope& envelope)
    {
        int& earlier = putsBeingRead[envelope.process];
        if (isShort(envelope) && earlier == 0) {
            emitPacket({envelope, envelope.bytes, Put, true});
            return;
        }
        ++earlier;
        readAndSend(envelope, Put);
    }

    void readAndSend(const Envelope& envelope, Kind kind)
    {
        const auto start = [this, envelope, kind] {
            unread.push_back({envelope, envelope.bytes, kind});
            startReads();
        };
        if (isShort(envelope)) {
            if (kind == Reply)
                start();
            else
                at(dmaEngine.freeAt(), "DMA free", start);
            return;
        }
        ++dmaSetups;
        at(dmaEngine.reserve(now(), now(), Cause::Transfer, dmaSetupTime), "DMA set up", start);
    }

    /// A read is a split transaction: the bus is free until memory answers.
    void startReads()
    {
        for (; freeReads > 0 && !unread.empty(); --freeReads) {
            Block& rest = unread.front();
            Block block{rest.envelope, std::min(rest.bytes, blockBytes), rest.kind};
            if ((rest.bytes -= block.bytes) == 0) {
                block.last = true;
                unread.pop_front();
            }
            at(now() + readLatency, "memory answered", [this, block] {
                at(crossBus(block.bytes), "read", [this, block] {
                    ++freeReads;
                    if (block.kind == Put && block.last)
                        --putsBeingRead[block.envelope.process];
                    emitPacket(block);
                    startReads();
                });
            });
        }
    }

    /// An empty block may need no bus, and must not overtake the one before it.
    Picoseconds crossBus(std::int64_t bytes)
    {
        return crossed = std::max(crossed, resources->transfer(now(), bytes));
    }

    void emitPacket(const Block& block)
    {
        const int to = block.kind == Reply ? block.envelope.source : block.envelope.destination;
        Parcel& parcel = uplink.newParcel(to, headerBytes + block.bytes, block.envelope, block.last);
        parcel.dataBytes = block.bytes;
        parcel.kind = block.kind;
        const Picoseconds start = std::max(linkFreeAt, now() + latency);
        linkFreeAt = start + timeFor(parcel.payloadBytes, linkByteTime);
        uplink.send(parcel, start, linkFreeAt);
    }

    void arrive(int /*port*/, const Message& message) override { uplink.arrive(message); }

    void parcelArrived(Parcel& parcel) override
    {
        const Block block{parcel.envelope, parcel.dataBytes, static_cast<Kind>(parcel.kind), parcel.last};
        at(now() + latency, "received", [this, block] {
            if (block.kind == Request) {
                readAndSend(block.envelope, Reply);
                return;
            }
            const Picoseconds written = crossBus(block.bytes);
            if (block.last)
                at(written, "written", [this, block] { deliver(block.envelope); });
        });
    }

    double linkByteTime = 0;
    std::int64_t headerBytes = 0;
    std::int64_t shortLimit = 0;
    std::int64_t blockBytes = 0;
    Picoseconds latency = 0;
    Picoseconds dmaSetupTime = 0;
    Picoseconds readLatency = 0;

    HostResources* resources = nullptr;
    Server dmaEngine;
    std::deque<Block> unread;
    std::map<int, int> putsBeingRead; ///< by process
    std::int64_t freeReads = 0;
    Picoseconds crossed = 0;
    Picoseconds linkFreeAt = 0;
    std::int64_t dmaSetups = 0;
};

COWSIM_MODEL(ElanNic);

} // namespace cowsim
