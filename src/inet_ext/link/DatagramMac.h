#pragma once

#include <inet/common/packet/Packet.h>
#include <inet/linklayer/base/MacProtocolBase.h>
#include <inet/linklayer/common/MacAddress.h>
#include <inet/queueing/contract/IActivePacketSink.h>

#include <memory>
#include <vector>

namespace cowsim::inet_ext {

/// A datagram on its way between two stations. Its length is what the technology puts on the wire.
class LinkFrame : public omnetpp::cPacket {
public:
    using cPacket::cPacket;
    LinkFrame* dup() const override { return new LinkFrame(*this); }

    inet::MacAddress source;
    inet::MacAddress destination;
};

/// What FDDI, ATM and Myrinet share under IP: a queue to pull from, unicast addresses, and an MTU.
class DatagramMac : public inet::MacProtocolBase, public inet::queueing::IActivePacketSink {
public:
    inet::MacAddress address() const { return networkInterface->getMacAddress(); }

    inet::queueing::IPassivePacketSource* getProvider(omnetpp::cGate*) override { return txQueue.get(); }
    void handleCanPullPacketChanged(omnetpp::cGate*) override;
    void handlePullPacketProcessed(inet::Packet*, omnetpp::cGate*, bool) override {}

protected:
    void initialize(int stage) override;
    void configureNetworkInterface() override;
    bool isLowerMessage(omnetpp::cMessage* message) const override;
    void handleLowerMessage(omnetpp::cMessage* message) override;

    /// The queue is no longer empty.
    virtual void datagramWaits() = 0;
    virtual std::int64_t wireBytes(std::int64_t datagramBytes) const = 0;

    /// Takes the oldest datagram from the queue, which must hold one.
    std::unique_ptr<LinkFrame> nextFrame();
    /// Sends it on `phys`, and gives the time at which its last bit leaves.
    omnetpp::simtime_t transmitNext();
    void deliver(std::unique_ptr<LinkFrame> frame);
};

/// The stations on a module's `port[]` gates, in port order. `kind` names them in the error for a stranger.
template <class Mac> std::vector<Mac*> stationsOn(omnetpp::cModule& device, const char* kind)
{
    std::vector<Mac*> stations;
    for (int port = 0; port < device.gateSize("port"); ++port) {
        auto* station = dynamic_cast<Mac*>(device.gate("port$o", port)->getPathEndGate()->getOwnerModule());
        if (station == nullptr)
            throw omnetpp::cRuntimeError(&device, "port %d does not lead to an %s interface", port, kind);
        stations.push_back(station);
    }
    return stations;
}

template <class Mac> int portOf(const std::vector<Mac*>& stations, const inet::MacAddress& address)
{
    for (std::size_t port = 0; port < stations.size(); ++port)
        if (stations[port]->address() == address)
            return static_cast<int>(port);
    throw omnetpp::cRuntimeError("no station here has the address %s", address.str().c_str());
}

} // namespace cowsim::inet_ext
