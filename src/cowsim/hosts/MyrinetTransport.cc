#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/hosts/Uplink.h"
#include "cowsim/kernel/Registry.h"

#include <algorithm>

namespace cowsim {

/// User-level messages in the manner of GM: the NIC moves packets between user memory and the link by DMA.
class MyrinetTransport : public MessageTransport, public Card {
public:
    MyrinetTransport() : Card(static_cast<HostPart&>(*this)) {}

    void initialize(Stage stage) override
    {
        uplink.initialize(stage);
        if (stage != Stage::Configure)
            return;
        uplink.requireFabric();
        mtu = intParameter("mtu", 1, largestPayload / 2);
        headerBytes = intParameter("headerBytes", 0, 65536);
        freeBuffers = intParameter("sendBuffers", 1, 65536);
        resources = &find<HostResources>("^.resources", "the host's resources");
    }

    void finish() override { uplink.finish(); }
    int host() const override { return uplink.host(); }
    bool reaches(int other) const override { return uplink.reaches(other); }

    void send(Envelope envelope) override
    {
        envelope.source = host();
        if (envelope.destination == envelope.source) {
            sendWithinHost(envelope, *resources);
            return;
        }
        at(resources->call(now(), envelope.process), "posted", [this, envelope] {
            posted.push({envelope, envelope.bytes});
            fetchNext();
        });
    }

private:
    struct Posted {
        Envelope envelope;
        std::int64_t unsent = 0;
    };

    void fetchNext()
    {
        if (fetching || freeBuffers == 0 || posted.empty())
            return;
        auto& [envelope, unsent] = posted.front();
        const std::int64_t bytes = std::min(mtu, unsent);
        unsent -= bytes;
        Parcel& parcel = uplink.newParcel(envelope.destination, headerBytes + bytes, envelope, unsent == 0);
        parcel.dataBytes = bytes;
        if (parcel.last)
            posted.pop();
        fetching = true;
        --freeBuffers;
        at(resources->transfer(now(), bytes), "fetched", [this, &parcel] {
            fetching = false;
            uplink.send(parcel, now(), now());
            fetchNext();
        });
    }

    void parcelLeaves(const Parcel& /*parcel*/, Picoseconds /*when*/) override
    {
        ++freeBuffers;
        fetchNext();
    }

    void parcelArrived(Parcel& parcel) override
    {
        // An empty packet may need no bus, and must not overtake the one before it.
        stored = std::max(stored, resources->transfer(now(), parcel.dataBytes));
        if (!parcel.last)
            return;
        at(stored, "stored", [this, envelope = parcel.envelope] {
            at(resources->call(now(), envelope.receiver()), "received",
               [this, envelope] { deliver(envelope); });
        });
    }

    std::int64_t mtu = 0;
    std::int64_t headerBytes = 0;
    HostResources* resources = nullptr;
    RingQueue<Posted> posted;
    std::int64_t freeBuffers = 0;
    bool fetching = false;
    Picoseconds stored = 0;
};

COWSIM_MODEL(MyrinetTransport);

} // namespace cowsim
