#pragma once

#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/ethernet/Frame.h"

namespace cowsim {

/// A store-and-forward, full-duplex Ethernet card with one DMA engine for each direction.
class EthernetNic : public HostPart, public Card {
public:
    struct Driver {
        bool polls = false;
        /// Gets the frames that have reached memory since its last call: at once if it polls, and otherwise
        /// with each interrupt.
        std::function<void(const std::vector<Frame*>& frames)> received;
        /// A frame of data for this host has left the card.
        std::function<void(int destination)> sent;
    };

    EthernetNic() : Card(static_cast<HostPart&>(*this), Uplink::Recovery::ByCard) {}

    void initialize(Stage stage) override;
    void finish() override;

    /// Called in Stage::Discover.
    void attach(HostResources& itsResources, int itsHost, Driver itsDriver);
    /// Valid from Stage::Prepare on.
    int host() const { return uplink.host(); }
    const Uplink& link() const { return uplink; }
    /// The hosts at the other end of the cable, or on the switch there. Valid from Stage::Prepare on.
    std::vector<int> neighbours() const;

    void transmit(Frame* frame);
    /// How long the wire needs for all that waits here, and then for one more frame.
    Picoseconds timeToSend(std::int64_t payloadBytes) const;

private:
    /// The frames that wait for the bus, of which the first is on it.
    struct DmaEngine {
        std::deque<Frame*> frames;
        void (EthernetNic::*done)(Frame*);
    };

    void arrive(int port, const Message& message) override;
    void parcelArrived(Parcel& parcel) override;
    void parcelLeaves(const Parcel& parcel, Picoseconds when) override;
    void parcelLost(Parcel& parcel) override { static_cast<Frame&>(parcel).release(); }
    void enqueue(DmaEngine& engine, Frame* frame);
    void startDma(DmaEngine& engine);
    void fetched(Frame* frame);
    void stored(Frame* frame);
    void notifyDriver();
    void sendOtherTraffic(Picoseconds until);

    HostResources* resources = nullptr;
    Driver driver;
    Picoseconds latency = 0;
    Picoseconds interruptGap = 0;
    double lossRate = 0;
    std::int64_t otherFrameBytes = 0;
    double meanOtherInterval = 0;
    Random losses;
    Random otherArrivals;

    DmaEngine sending{{}, &EthernetNic::fetched};
    DmaEngine receiving{{}, &EthernetNic::stored};
    Transmitter wire;
    std::int64_t unfetchedBytes = 0;
    Picoseconds nextOtherFrame = never;
    std::vector<Frame*> ring;
    Picoseconds nextInterrupt = 0;
    std::int64_t framesSent = 0;
    std::int64_t framesLost = 0;
};

/// The NIC at the far end of a link, or null.
inline const EthernetNic* nicAt(const Link& link)
{
    return dynamic_cast<const EthernetNic*>(link.peer);
}

} // namespace cowsim
