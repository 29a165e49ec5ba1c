#include "cowsim/apps/NetPipe.h"
#include "cowsim/hosts/HostResources.h"
#include "cowsim/hosts/MessageTransport.h"
#include "inet_ext/Modules.h"

#include <algorithm>
#include <inet/common/ModuleAccess.h>
#include <inet/common/packet/chunk/ByteCountChunk.h>
#include <inet/common/packet/chunk/BytesChunk.h>
#include <inet/networklayer/common/L3AddressResolver.h>
#include <inet/transportlayer/contract/tcp/TcpSocket.h>
#include <iostream>
#include <stdexcept>

namespace cowsim::inet_ext {

using namespace omnetpp;

namespace {

/// The byte at an offset of the stream. It has no short period, so data out of place does not match.
std::uint8_t patternAt(std::int64_t offset)
{
    return static_cast<std::uint8_t>((static_cast<std::uint64_t>(offset) * 0x9e3779b97f4a7c15U) >> 56U);
}

} // namespace

/// NetPIPE on one TCP connection. A block is complete when all its bytes are in, however TCP cut it up.
class TcpNetPipeApp : public cSimpleModule {
public:
    ~TcpNetPipeApp() override
    {
        for (cMessage* timer : {&started, &settled, &sendCallDone, &receiveCallDone})
            cancelEvent(timer);
    }

protected:
    int numInitStages() const override { return inet::NUM_INIT_STAGES; }

    void initialize(int stage) override
    {
        if (stage == inet::INITSTAGE_LOCAL)
            configure();
        else if (stage == inet::INITSTAGE_APPLICATION_LAYER)
            open();
    }

    void handleMessage(cMessage* message) override
    {
        if (message == &started)
            socket.connect(inet::L3AddressResolver().addressOf(inet::getContainingNode(receiver)),
                           receiver->par("port"));
        else if (message == &settled)
            callSend();
        else if (message == &sendCallDone)
            sendBlock();
        else if (message == &receiveCallDone)
            blockReceived();
        else
            socketMessage(message);
    }

    void finish() override
    {
        if (verifying)
            recordScalar("bytesVerified", static_cast<double>(bytesReceived), "B");
        if (!transmits())
            return;
        netpipe::recordPoints(pingPong.points(),
                              [this](const std::string& name, double value, const char* unit) {
                                  recordScalar(name.c_str(), value, unit);
                              });
        netpipe::writeNpOut(pingPong.points(), par("outputFile").stdstringValue());
        // Not in the log, which express mode drops.
        if (!pingPong.done())
            std::cerr << "<!> Warning: " << netpipe::describeCutCurve(getFullPath(), pingPong.bytes())
                      << '\n';
    }

private:
    bool transmits() const { return receiver != nullptr; }

    void configure()
    {
        resources = &componentAt<HostResources>(*this, "resourcesModule", "a HostResources module");
        const char* peer = par("peer");
        if (*peer == '\0')
            return;
        receiver = dynamic_cast<TcpNetPipeApp*>(findModuleByPath(peer));
        if (receiver == nullptr || !receiver->par("peer").isEmptyString() || receiver->spokenFor)
            throw cRuntimeError("peer must name a TcpNetPipeApp that answers this one alone, but is \"%s\"",
                                peer);

        const int warmupRounds = par("warmupRounds");
        const int rounds = par("rounds");
        if (warmupRounds < 0 || rounds < 1)
            throw cRuntimeError("warmupRounds must be at least 0, and rounds at least 1");
        if (par("largestSize").intValue() > largestMessage)
            throw cRuntimeError("largestSize must be at most 1GiB");
        try {
            pingPong = {netpipe::chooseSizes(par("sizes"), par("smallestSize"), par("largestSize")),
                        warmupRounds, rounds};
        } catch (const std::invalid_argument& error) {
            throw cRuntimeError("sizes %s", error.what());
        }
        verifying = par("verifyData");

        // The real program tells its receiver these things over the connection, outside the timed part.
        receiver->pingPong = pingPong;
        receiver->verifying = verifying;
        receiver->spokenFor = true;
    }

    void open()
    {
        socket.setOutputGate(gate("socketOut"));
        if (transmits()) {
            scheduleAt(par("startTime"), &started);
        } else {
            const int port = par("port");
            socket.bind(port);
            socket.listenOnce();
        }
    }

    void socketMessage(cMessage* message)
    {
        const int kind = message->getKind();
        if (kind == inet::TCP_I_DATA)
            dataArrived(*check_and_cast<inet::Packet*>(message));
        socket.processMessage(message);
        if (socket.getState() == inet::TcpSocket::SOCKERROR)
            throw cRuntimeError("the TCP connection was refused, reset or timed out");
        if (kind == inet::TCP_I_ESTABLISHED && transmits())
            scheduleAfter(par("settleTime"), &settled);
    }

    void afterCall(cMessage& timer)
    {
        scheduleAt(std::max(simTime(), fromPicoseconds(resources->call(picosecondsNow()))), &timer);
    }

    void callSend()
    {
        pingPong.roundStarted(picosecondsNow());
        afterCall(sendCallDone);
    }

    void sendBlock()
    {
        const std::int64_t bytes = pingPong.bytes();
        if (verifying) {
            std::vector<std::uint8_t> content(bytes);
            for (std::int64_t index = 0; index < bytes; ++index)
                content[index] = patternAt(bytesSent + index);
            socket.send(new inet::Packet("block", inet::makeShared<inet::BytesChunk>(content)));
        } else {
            socket.send(new inet::Packet("block", inet::makeShared<inet::ByteCountChunk>(inet::B(bytes))));
        }
        bytesSent += bytes;
        if (!transmits())
            pingPong.roundEnded(picosecondsNow());
    }

    void dataArrived(const inet::Packet& data)
    {
        if (verifying) {
            const auto content = data.peekDataAsBytes();
            std::int64_t offset = bytesReceived;
            for (const std::uint8_t byte : content->getBytes())
                if (byte != patternAt(offset++))
                    throw cRuntimeError("byte %s of the stream is wrong", std::to_string(offset - 1).c_str());
        }
        bytesReceived += data.getByteLength();
        if (bytesReceived == blockStart + pingPong.bytes()) {
            blockStart = bytesReceived;
            afterCall(receiveCallDone);
        }
    }

    void blockReceived()
    {
        if (transmits())
            pingPong.roundEnded(picosecondsNow());
        if (!pingPong.done()) {
            callSend();
            return;
        }
        const auto apps = modulesOfClass<TcpNetPipeApp>(*getSimulation());
        if (std::all_of(apps.begin(), apps.end(),
                        [](const TcpNetPipeApp* app) { return app->pingPong.done(); }))
            endSimulation();
    }

    HostResources* resources = nullptr;
    TcpNetPipeApp* receiver = nullptr;
    bool spokenFor = false;
    bool verifying = false;
    netpipe::PingPong pingPong;
    inet::TcpSocket socket;
    std::int64_t bytesSent = 0;
    std::int64_t bytesReceived = 0;
    std::int64_t blockStart = 0;
    cMessage started{"start"};
    cMessage settled{"connection settled"};
    cMessage sendCallDone{"send call"};
    cMessage receiveCallDone{"receive call"};
};

Define_Module(TcpNetPipeApp);

} // namespace cowsim::inet_ext
