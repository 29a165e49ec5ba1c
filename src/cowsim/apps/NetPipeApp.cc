#include "cowsim/apps/Application.h"
#include "cowsim/apps/NetPipe.h"
#include "cowsim/kernel/Registry.h"

#include <stdexcept>

namespace cowsim {

/// Echoes every ping, and measures a stream of its own if it has a peer. The first transmitter of the
/// network leads: it gives all streams their sizes, starts each size on all at once, and records the mean.
class NetPipeApp : public Application {
public:
    void finish() override
    {
        if (leader != this)
            return;
        netpipe::recordPoints(means, [this](const std::string& name, double value, const char* unit) {
            context().recordScalar(name, value, unit);
        });
        context().recordScalar("streams", static_cast<double>(streams.size()), "");
        netpipe::writeNpOut(means, context().fileParameter("outputFile"));
        // Its own stream may have ended a size that another has not.
        if (pingPong.points().size() > means.size())
            warnOfCutCurve(pingPong.points().back().bytes);
        else if (!pingPong.done())
            warnOfCutCurve(pingPong.bytes());
    }

private:
    enum Tag : std::uint8_t { Ping, Pong };

    void configure() override
    {
        if (!hasPeer())
            return;
        try {
            pingPong = {netpipe::chooseSizes(context().stringParameter("sizes"),
                                             intParameter("smallestSize", 1, largestMessage),
                                             intParameter("largestSize", 1, largestMessage)),
                        static_cast<int>(intParameter("warmupRounds", 0, 1000000)),
                        static_cast<int>(intParameter("rounds", 1, 1000000))};
        } catch (const std::invalid_argument& error) {
            refuse("sizes", error.what());
        }
    }

    void start() override
    {
        if (leader)
            return;
        for (NetPipeApp* app : findAll<NetPipeApp>()) {
            if (!app->hasPeer())
                continue;
            if (!leader)
                leader = app;
            leader->enlist(*app);
        }
        leader->startSize();
    }

    void enlist(NetPipeApp& stream)
    {
        stream.leader = this;
        stream.pingPong = pingPong;
        streams.push_back(&stream);
    }

    void startSize()
    {
        running = streams.size();
        for (NetPipeApp* stream : streams)
            stream->atFromOutside(now(), 0, "next size", [stream] { stream->ping(); });
    }

    void ping()
    {
        pingPong.roundStarted(now());
        sendTo(peer, pingPong.bytes(), Ping);
    }

    void messageArrived(const Envelope& envelope) override
    {
        if (envelope.tag == Ping)
            sendTo(envelope.source, envelope.bytes, Pong);
        else if (!hasPeer())
            throw InputError(context().path(), "got a message that is not from a NetPipeApp");
        else if (pingPong.roundEnded(now()))
            leader->streamEndedSize();
        else
            ping();
    }

    void streamEndedSize()
    {
        if (--running > 0)
            return;
        double seconds = 0;
        for (const NetPipeApp* stream : streams)
            seconds += stream->pingPong.points().back().seconds;
        means.push_back({pingPong.points().back().bytes, seconds / static_cast<double>(streams.size())});
        if (pingPong.done())
            endCurve();
        else
            startSize();
    }

    netpipe::PingPong pingPong;
    NetPipeApp* leader = nullptr;
    std::vector<NetPipeApp*> streams;
    std::size_t running = 0;
    std::vector<netpipe::Point> means;
};

COWSIM_MODEL(NetPipeApp);

} // namespace cowsim
