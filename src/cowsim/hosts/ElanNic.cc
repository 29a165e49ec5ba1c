#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/RemoteMemory.h"
#include "cowsim/kernel/Registry.h"

#include <algorithm>
#include <deque>

namespace cowsim {

/// A NIC in the manner of Quadrics Elan4. A message is a put, and a get asks the other NIC for a put back.
class ElanNic : public RemoteMemory {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            address = static_cast<int>(intParameter("address", 0, std::numeric_limits<int>::max()));
            linkByteTime = datarateParameter("datarate");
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
            if (context().portCount() == 1)
                peer = dynamic_cast<const ElanNic*>(context().link(0).peer);
        }
    }

    void finish() override { context().recordScalar("dmaSetups", static_cast<double>(dmaSetups), ""); }

    bool reaches(int host) const override { return peer && peer->address == host; }

    void send(Envelope envelope) override
    {
        envelope.source = address;
        if (isShort(envelope))
            issue(envelope, envelope.bytes, [this, envelope] {
                emitPacket({envelope, envelope.bytes, Last});
            });
        else
            issue(envelope, 0, [this, envelope] { readAndSend(envelope); });
    }

    void get(Envelope envelope) override
    {
        envelope.source = address;
        issue(envelope, 0, [this, envelope] { emitPacket({envelope, 0, Request}); });
    }

private:
    enum Kind : std::uint8_t { Request, Data, Last };

    struct Block {
        Envelope envelope;
        std::int64_t bytes = 0;
        Kind kind = Request;
    };

    struct ElanPacket final : Payload {
        Block block;
        Pool<ElanPacket>* home = nullptr;
        std::string describe() const override
        {
            return block.kind == Request ? "get request" : std::to_string(block.bytes) + " B of data";
        }
    };

    bool isShort(const Envelope& envelope) const { return envelope.bytes <= shortLimit; }

    /// The CPU writes a command, and any data that go with it, across the bus.
    void issue(const Envelope& envelope, std::int64_t bytes, std::function<void()> then)
    {
        at(resources->call(now(), envelope.process), "issued", [this, bytes, then = std::move(then)] {
            at(resources->transfer(now(), headerBytes + bytes), "command", then);
        });
    }

    void readAndSend(const Envelope& envelope)
    {
        const auto start = [this, envelope] {
            unread.push_back({envelope, envelope.bytes, Data});
            startReads();
        };
        if (isShort(envelope)) {
            start();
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
            Block block{rest.envelope, std::min(rest.bytes, blockBytes), Data};
            if ((rest.bytes -= block.bytes) == 0) {
                block.kind = Last;
                unread.pop_front();
            }
            at(now() + readLatency, "memory answered", [this, block] {
                at(resources->transfer(now(), block.bytes), "read", [this, block] {
                    ++freeReads;
                    emitPacket(block);
                    startReads();
                });
            });
        }
    }

    void emitPacket(const Block& block)
    {
        ElanPacket* packet = packets.acquire();
        packet->block = block;
        packet->home = &packets;
        linkFreeAt = std::max(linkFreeAt, now() + latency) + timeFor(headerBytes + block.bytes, linkByteTime);
        sendAt(linkFreeAt, 0, packet);
    }

    void arrive(int /*port*/, const Message& message) override
    {
        auto* packet = static_cast<ElanPacket*>(message.payload);
        at(now() + latency, "received", [this, block = packet->block] {
            if (block.kind == Request) {
                readAndSend(block.envelope);
                return;
            }
            const Picoseconds written = resources->transfer(now(), block.bytes);
            if (block.kind == Last)
                at(written, "written", [this, block] { deliver(block.envelope); });
        });
        packet->home->release(packet);
    }

    int address = 0;
    double linkByteTime = 0;
    std::int64_t headerBytes = 0;
    std::int64_t shortLimit = 0;
    std::int64_t blockBytes = 0;
    Picoseconds latency = 0;
    Picoseconds dmaSetupTime = 0;
    Picoseconds readLatency = 0;

    HostResources* resources = nullptr;
    const ElanNic* peer = nullptr;
    Pool<ElanPacket> packets;
    Server dmaEngine;
    std::deque<Block> unread;
    std::int64_t freeReads = 0;
    Picoseconds linkFreeAt = 0;
    std::int64_t dmaSetups = 0;
};

COWSIM_MODEL(ElanNic);

} // namespace cowsim
