#include <inet/linklayer/ethernet/basic/EthernetCsmaMac.h>
#include <inet/linklayer/ethernet/common/Ethernet.h>

namespace cowsim::inet_ext {

using namespace omnetpp;
using inet::physicallayer::EthernetJamSignal;
using inet::physicallayer::EthernetSignalBase;

/// INET's CSMA/CD MAC stops the simulation when the far end has the other duplex mode. This one carries on,
/// as hardware does, and knows late collisions.
class FixedDuplexMac : public inet::EthernetCsmaMac {
protected:
    void initialize(int stage) override
    {
        EthernetCsmaMac::initialize(stage);
        if (stage == inet::INITSTAGE_LOCAL) {
            lateCollisionSignal = registerSignal("lateCollision");
            fragmentSignal = registerSignal("fragment");
        }
    }

    void handleSignalFromNetwork(EthernetSignalBase* signal) override
    {
        // To a full-duplex receiver a jam is only the tail of a damaged frame.
        if (duplexMode && dynamic_cast<EthernetJamSignal*>(signal) != nullptr) {
            delete signal;
            return;
        }
        // Nothing on a real wire tells the sender's mode.
        signal->setSrcMacFullDuplex(duplexMode);
        EthernetCsmaMac::handleSignalFromNetwork(signal);
    }

    void frameReceptionComplete() override
    {
        EthernetSignalBase* signal = rxSignals.front().signal;
        // A fragment may end inside the preamble, where the base class cannot take it apart.
        if (signal->hasBitError()) {
            ++numDroppedBitError;
            emit(fragmentSignal, signal->getByteLength());
            rxSignals.clear();
            delete signal;
        } else {
            EthernetCsmaMac::frameReceptionComplete();
        }
    }

    void sendJamSignal() override
    {
        collidedLate = simTime() - curTxSignal->getCreationTime() > curEtherDescr->slotTime;
        EthernetCsmaMac::sendJamSignal();
    }

    void handleRetransmission() override
    {
        if (!collidedLate) {
            EthernetCsmaMac::handleRetransmission();
            return;
        }
        emit(lateCollisionSignal, 1L);
        // A collision in the gap of a Gigabit burst has no frame to lose.
        if (currentTxFrame != nullptr) {
            inet::PacketDropDetails details;
            details.setReason(inet::OTHER_PACKET_DROP);
            dropCurrentTxFrame(details);
        }
        backoffs = 0;
        if (receiveState == RX_IDLE_STATE)
            scheduleEndIFGPeriod();
        else
            changeTransmissionState(TX_IDLE_STATE);
    }

private:
    bool collidedLate = false;
    simsignal_t lateCollisionSignal = SIMSIGNAL_NULL;
    simsignal_t fragmentSignal = SIMSIGNAL_NULL;
};

Define_Module(FixedDuplexMac);

} // namespace cowsim::inet_ext
