#include "cowsim/traffic/QueueSource.h"
#include "inet_ext/Modules.h"
#include "inet_ext/link/DatagramMac.h"

#include <map>

namespace cowsim::inet_ext {

using namespace omnetpp;

/// IP over a host's packet port, on any fabric. The fabric moves a packet of the frame's length; the frame
/// itself waits with its sender, and is handed over when the packet's tail arrives.
class MyrinetMac : public DatagramMac {
protected:
    void initialize(int stage) override
    {
        DatagramMac::initialize(stage);
        if (stage == inet::INITSTAGE_LOCAL) {
            source = &componentAt<QueueSource>(*this, "sourceModule", "the QueueSource of a host");
            source->onDelivery([this](Cycles, const cowsim::Packet& worm) { wormArrived(worm); });
            source->onLoss([this](Cycles, const cowsim::Packet& worm) { wormLost(worm); });
            headerBytes = par("headerBytes");
            if (headerBytes < 0)
                throw cRuntimeError("headerBytes must be at least 0");
            itbsSignal = registerSignal("itbsCrossed");
        } else if (stage == inet::INITSTAGE_LAST) {
            stations = modulesOfClass<MyrinetMac>(*getSimulation());
            for (MyrinetMac* station : stations)
                if (!stationOfHost.emplace(station->source->hostNumber(), station).second)
                    throw cRuntimeError("two interfaces use host %d", station->source->hostNumber());
        }
    }

    std::int64_t wireBytes(std::int64_t datagramBytes) const override { return datagramBytes + headerBytes; }

    void datagramWaits() override
    {
        while (canDequeuePacket()) {
            std::unique_ptr<LinkFrame> frame = nextFrame();
            const int host = stations[portOf(stations, frame->destination)]->source->hostNumber();
            source->submit(host, static_cast<Flits>(frame->getByteLength()), framesSent);
            underWay.emplace(framesSent++, std::move(frame));
        }
    }

private:
    void wormArrived(const cowsim::Packet& worm)
    {
        const auto sender = stationOfHost.find(worm.source);
        // The fabric's other hosts may send synthetic traffic.
        if (sender == stationOfHost.end())
            return;
        Enter_Method("wormArrived");
        std::unique_ptr<LinkFrame> frame = std::move(sender->second->underWay.extract(worm.id).mapped());
        take(frame.get());
        emit(itbsSignal, worm.itbs);
        deliver(std::move(frame));
    }

    void wormLost(const cowsim::Packet& worm)
    {
        Enter_Method("wormLost");
        underWay.erase(worm.id);
    }

    QueueSource* source = nullptr;
    std::int64_t headerBytes = 0;
    std::vector<MyrinetMac*> stations;
    std::map<int, MyrinetMac*> stationOfHost;
    std::map<std::int64_t, std::unique_ptr<LinkFrame>> underWay;
    std::int64_t framesSent = 0;
    simsignal_t itbsSignal = SIMSIGNAL_NULL;
};

Define_Module(MyrinetMac);

} // namespace cowsim::inet_ext
