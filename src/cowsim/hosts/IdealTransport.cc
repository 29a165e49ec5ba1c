#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/hosts/Uplink.h"
#include "cowsim/kernel/Registry.h"

namespace cowsim {

/// Hands each message to the fabric whole, at no cost to either host.
class IdealTransport : public MessageTransport, public Card {
public:
    IdealTransport() : Card(static_cast<HostPart&>(*this)) {}

    void initialize(Stage stage) override
    {
        uplink.initialize(stage);
        if (stage == Stage::Configure)
            uplink.requireFabric();
    }

    void finish() override { uplink.finish(); }
    int host() const override { return uplink.host(); }
    bool reaches(int other) const override { return uplink.reaches(other); }

    void send(Envelope envelope) override
    {
        envelope.source = host();
        if (envelope.destination == envelope.source)
            at(now(), "received", [this, envelope] { deliver(envelope); });
        else
            uplink.send(uplink.newParcel(envelope.destination, envelope.bytes, envelope, true), now(), now());
    }

private:
    void parcelArrived(Parcel& parcel) override { deliver(parcel.envelope); }
};

COWSIM_MODEL(IdealTransport);

} // namespace cowsim
