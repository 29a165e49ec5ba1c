// FDDI's timed-token protocol, for asynchronous traffic. An idle token costs no events: the ring works out
// where it is when a station wants it.

#include "inet_ext/link/DatagramMac.h"

#include <algorithm>

namespace cowsim::inet_ext {

using namespace omnetpp;

namespace {
// Preamble 8, start delimiter 1, frame control 1, addresses 12, LLC/SNAP 8, FCS 4, end delimiter and
// status 2.
constexpr std::int64_t framingBytes = 36;
// Preamble 8, start delimiter 1, frame control 1, end delimiter 1.
constexpr double tokenBits = 88;
constexpr double bitRate = 100e6;
} // namespace

class FddiRing;

class FddiMac : public DatagramMac {
public:
    ~FddiMac() override { cancelEvent(&frameSent); }

    void join(FddiRing& itsRing) { ring = &itsRing; }
    bool wantsToken() const { return canDequeuePacket(); }

    /// The station may start frames for `holdingTime`, and then releases the token.
    void captureToken(const simtime_t& holdingTime)
    {
        Enter_Method("captureToken");
        holdUntil = simTime() + holdingTime;
        scheduleAt(transmitNext(), &frameSent);
    }

protected:
    std::int64_t wireBytes(std::int64_t datagramBytes) const override { return datagramBytes + framingBytes; }
    void datagramWaits() override;
    void handleSelfMessage(cMessage*) override;

private:
    FddiRing* ring = nullptr;
    simtime_t holdUntil;
    cMessage frameSent{"frame sent"};
};

Define_Module(FddiMac);

class FddiRing : public cSimpleModule {
public:
    ~FddiRing() override { cancelEvent(&tokenArrives); }

    void tokenWanted()
    {
        Enter_Method("tokenWanted");
        if (!held)
            awaitToken();
    }

    void releaseToken()
    {
        Enter_Method("releaseToken");
        held = false;
        passedAt = simTime() + tokenBits / bitRate;
        awaitToken();
    }

protected:
    void initialize() override
    {
        stations = stationsOn<FddiMac>(*this, "FDDI");
        hop = par("stationLatency").doubleValue() + par("fibreDelay").doubleValue();
        targetRotation = par("targetRotationTime");
        if (stations.empty() || hop <= SIMTIME_ZERO || targetRotation <= hop * size() + tokenBits / bitRate)
            throw cRuntimeError(
                "the idle token's rotation must take more than 0 and less than targetRotationTime");
        lastVisit.resize(stations.size());
        rotationSignal = registerSignal("tokenRotation");
        for (int port = 0; port < size(); ++port) {
            stations[port]->join(*this);
            gate("port$i", port)->setDeliverImmediately(true);
        }
    }

    void handleMessage(cMessage* message) override
    {
        if (message == &tokenArrives)
            offerToken();
        else
            repeat(check_and_cast<LinkFrame*>(message));
    }

private:
    int size() const { return static_cast<int>(stations.size()); }
    int hopsBetween(int from, int to) const { return (to - from + size() - 1) % size() + 1; }

    void repeat(LinkFrame* frame)
    {
        const int port = portOf(stations, frame->destination);
        sendDelayed(frame, hop * hopsBetween(frame->getArrivalGate()->getIndex(), port), "port$o", port);
    }

    /// Sets the timer for the free token's next arrival at a station that wants it.
    void awaitToken()
    {
        const std::int64_t firstHop =
            std::max<std::int64_t>(1, ((simTime() - passedAt).raw() + hop.raw() - 1) / hop.raw());
        for (std::int64_t hops = firstHop; hops < firstHop + size(); ++hops)
            if (stations[(position + hops) % size()]->wantsToken()) {
                rescheduleAt(passedAt + hop * hops, &tokenArrives);
                return;
            }
    }

    void offerToken()
    {
        // Of the stations passed on the way, only the last rotation's visits matter.
        const std::int64_t hops = (simTime() - passedAt).raw() / hop.raw();
        for (std::int64_t passed = std::max<std::int64_t>(1, hops - size()); passed < hops; ++passed)
            lastVisit[(position + passed) % size()] = passedAt + hop * passed;
        position = static_cast<int>((position + hops) % size());
        passedAt = simTime();

        const simtime_t rotation = simTime() - lastVisit[position];
        lastVisit[position] = simTime();
        emit(rotationSignal, rotation);
        held = rotation < targetRotation && stations[position]->wantsToken();
        if (held)
            stations[position]->captureToken(targetRotation - rotation);
        else
            awaitToken();
    }

    std::vector<FddiMac*> stations;
    std::vector<simtime_t> lastVisit;
    simtime_t hop;
    simtime_t targetRotation;
    bool held = false;
    int position = 0;   ///< the station that holds the token, or the last one known to have passed it on
    simtime_t passedAt; ///< when the free token's last bit left that station
    simsignal_t rotationSignal = SIMSIGNAL_NULL;
    cMessage tokenArrives{"token"};
};

Define_Module(FddiRing);

void FddiMac::datagramWaits()
{
    if (ring == nullptr)
        throw cRuntimeError("an FDDI interface must be connected to an FddiRing");
    ring->tokenWanted();
}

void FddiMac::handleSelfMessage(cMessage*)
{
    if (wantsToken() && simTime() < holdUntil)
        scheduleAt(transmitNext(), &frameSent);
    else
        ring->releaseToken();
}

} // namespace cowsim::inet_ext
