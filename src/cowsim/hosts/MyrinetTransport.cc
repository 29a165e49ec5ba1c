#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/net/PacketPort.h"

#include <algorithm>
#include <deque>
#include <map>

namespace cowsim {

/// User-level messages over a Myrinet NIC, which moves packets between user memory and the wire by DMA.
class MyrinetTransport : public MessageTransport {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            mtu = intParameter("mtu", 1, largestPayload / 2);
            headerBytes = static_cast<Flits>(intParameter("headerBytes", 0, 65536));
            freeBuffers = intParameter("sendBuffers", 1, 65536);
        } else if (stage == Stage::Discover) {
            resources = &find<HostResources>("^.resources", "the host's resources");
            queue = &find<PacketPort>("^.source", "a QueueSource");
            queue->onDelivery([this](Cycles /*now*/, const Packet& packet) { packetArrived(packet); });
            queue->onTaken([this] {
                ++freeBuffers;
                fetchNext();
            });
        } else if (stage == Stage::Prepare) {
            for (MyrinetTransport* transport : findAll<MyrinetTransport>())
                hosts[transport->queue->hostNumber()] = transport;
        }
    }

    bool reaches(int host) const override { return host != queue->hostNumber() && hosts.count(host) > 0; }

    void send(Envelope envelope) override
    {
        envelope.source = queue->hostNumber();
        const std::int64_t id = nextId++;
        underway[id] = {envelope, envelope.bytes, envelope.bytes};
        at(resources->call(now(), envelope.process), "posted", [this, id] {
            posted.push_back(id);
            fetchNext();
        });
    }

private:
    /// Kept by the sender until it is delivered. Packets carry only its id, which stands for their header.
    struct Transfer {
        Envelope envelope;
        std::int64_t unsent = 0;
        std::int64_t undelivered = 0;
    };

    void fetchNext()
    {
        if (fetching || freeBuffers == 0 || posted.empty())
            return;
        const std::int64_t id = posted.front();
        Transfer& transfer = underway.at(id);
        const auto bytes = static_cast<Flits>(std::min(mtu, transfer.unsent));
        if ((transfer.unsent -= bytes) == 0)
            posted.pop_front();
        fetching = true;
        --freeBuffers;
        at(resources->transfer(now(), bytes), "fetched", [this, id, bytes] {
            fetching = false;
            queue->submit(underway.at(id).envelope.destination, headerBytes + bytes, id);
            fetchNext();
        });
    }

    void packetArrived(const Packet& packet)
    {
        const auto known = hosts.find(packet.source);
        if (known == hosts.end())
            return; // background traffic, which the NIC discards
        MyrinetTransport& sender = *known->second;
        const Flits bytes = packet.payloadBytes - sender.headerBytes;
        const Picoseconds stored = resources->transfer(now(), bytes);
        Transfer& transfer = sender.underway.at(packet.id);
        if ((transfer.undelivered -= bytes) > 0)
            return;
        at(stored, "stored", [this, envelope = transfer.envelope] {
            at(resources->call(now(), envelope.process), "received", [this, envelope] { deliver(envelope); });
        });
        sender.underway.erase(packet.id);
    }

    std::int64_t mtu = 0;
    Flits headerBytes = 0;
    HostResources* resources = nullptr;
    PacketPort* queue = nullptr;
    std::map<int, MyrinetTransport*> hosts;
    std::map<std::int64_t, Transfer> underway;
    std::deque<std::int64_t> posted;
    std::int64_t nextId = 0;
    std::int64_t freeBuffers = 0;
    bool fetching = false;
};

COWSIM_MODEL(MyrinetTransport);

} // namespace cowsim
