// Classical IP over ATM. The cells of one AAL5 PDU travel as one message, a cell train.

#include "inet_ext/link/DatagramMac.h"

#include <algorithm>

namespace cowsim::inet_ext {

using namespace omnetpp;

namespace {
constexpr std::int64_t cellBytes = 53;
constexpr std::int64_t cellPayloadBytes = 48;
constexpr std::int64_t llcSnapBytes = 8;
constexpr std::int64_t aal5TrailerBytes = 8;
} // namespace

class AtmMac : public DatagramMac {
public:
    ~AtmMac() override { cancelEvent(&trainSent); }

protected:
    std::int64_t wireBytes(std::int64_t datagramBytes) const override
    {
        const std::int64_t pduBytes = llcSnapBytes + datagramBytes + aal5TrailerBytes;
        return (pduBytes + cellPayloadBytes - 1) / cellPayloadBytes * cellBytes;
    }

    void datagramWaits() override
    {
        if (!trainSent.isScheduled())
            scheduleAt(transmitNext(), &trainSent);
    }

    void handleSelfMessage(cMessage*) override
    {
        if (canDequeuePacket())
            datagramWaits();
    }

private:
    cMessage trainSent{"last cell sent"};
};

Define_Module(AtmMac);

class AtmSwitch : public cSimpleModule {
protected:
    void initialize() override
    {
        stations = stationsOn<AtmMac>(*this, "ATM");
        latency = par("latency");
        for (int port = 0; port < gateSize("port"); ++port)
            gate("port$i", port)->setDeliverImmediately(true);
    }

    void handleMessage(cMessage* message) override
    {
        auto* train = check_and_cast<LinkFrame*>(message);
        cGate* output = gate("port$o", portOf(stations, train->destination));
        const cChannel* fibre = output->getTransmissionChannel();

        // Each cell is stored and forwarded, so neither the first nor the last leaves before it is in.
        const auto cells =
            static_cast<double>(train->getByteLength() / cellBytes); // NOLINT(*-integer-division)
        const simtime_t cellIn = train->getDuration() / cells;
        const simtime_t cellOut = fibre->calculateDuration(train) / cells;
        const simtime_t lag = std::max(cellIn, train->getDuration() - cellOut * (cells - 1));
        sendDelayed(train, std::max(lag + latency, fibre->getTransmissionFinishTime() - simTime()), output);
    }

private:
    std::vector<AtmMac*> stations;
    simtime_t latency;
};

Define_Module(AtmSwitch);

} // namespace cowsim::inet_ext
