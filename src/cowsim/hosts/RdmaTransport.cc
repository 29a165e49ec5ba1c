#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/hosts/Uplink.h"
#include "cowsim/kernel/Registry.h"

namespace cowsim {

/// A message library on an adapter that moves whole messages by itself, as in today's clusters. Small
/// messages are copied at both ends; for large ones, the sender's memory is registered instead.
class RdmaTransport : public MessageTransport, public Card {
public:
    RdmaTransport() : Card(static_cast<HostPart&>(*this)) {}

    void initialize(Stage stage) override
    {
        uplink.initialize(stage);
        if (stage != Stage::Configure)
            return;
        uplink.requireFabric();
        latency = timeParameter("latency");
        registrationCost = timeParameter("registrationCost");
        copyLimit = intParameter("copyLimit", 0, largestMessage);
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
        const int core = envelope.process;
        const Picoseconds called = resources->call(now(), core);
        const Picoseconds posted = envelope.bytes <= copyLimit
                                       ? resources->copy(called, envelope.bytes, core)
                                       : resources->work(called, core, Cause::Protocol, registrationCost);
        Parcel& parcel = uplink.newParcel(envelope.destination, envelope.bytes, envelope, true);
        at(inTurn(core, posted) + latency, "posted", [this, &parcel] { uplink.send(parcel, now(), now()); });
    }

private:
    void parcelArrived(Parcel& parcel) override
    {
        Envelope envelope = parcel.envelope;
        envelope.wire += latency;
        const int core = envelope.receiver();
        const std::int64_t copied = envelope.bytes <= copyLimit ? envelope.bytes : 0;
        at(inTurn(core, resources->copy(resources->call(now(), core), copied, core)), "received",
           [this, envelope] { deliver(envelope); });
    }

    Picoseconds latency = 0;
    Picoseconds registrationCost = 0;
    std::int64_t copyLimit = 0;
    HostResources* resources = nullptr;
};

COWSIM_MODEL(RdmaTransport);

} // namespace cowsim
