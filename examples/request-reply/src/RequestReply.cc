#include <omnetpp.h>

using namespace omnetpp;

/// Asks a server, waits for the reply, and asks again. It includes nothing of cowsim.
class RequestReply : public cSimpleModule {
protected:
    void initialize() override
    {
        requestsLeft = par("requests");
        sendRequest();
    }

    void handleMessage(cMessage* message) override
    {
        auto* packet = check_and_cast<cPacket*>(message);
        if (packet->getKind() == Request) {
            // The same object goes back, and so keeps its time of creation.
            packet->setName("reply");
            packet->setKind(Reply);
            packet->setByteLength(par("replyBytes"));
            packet->par("destination") = packet->par("source").longValue();
            send(packet, "out");
            return;
        }
        emit(registerSignal("roundTrip"), simTime() - packet->getCreationTime());
        delete packet;
        sendRequest();
    }

private:
    enum Kind : short { Request, Reply };

    void sendRequest()
    {
        if (requestsLeft-- <= 0)
            return;
        auto* request = new cPacket("request", Request);
        request->setByteLength(par("requestBytes"));
        request->addPar("destination") = par("server").intValue();
        send(request, "out");
    }

    long requestsLeft = 0;
};

Define_Module(RequestReply);
