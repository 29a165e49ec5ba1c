#include "cowsim/apps/Application.h"
#include "cowsim/kernel/Registry.h"

namespace cowsim {

/// Sends numbered messages without waiting for an answer, and checks the order of those that it gets.
class StreamApp : public Application {
public:
    void finish() override
    {
        context().recordScalar("bytesSent", static_cast<double>(sent * messageSize), "B");
        context().recordScalar("bytesReceived", static_cast<double>(bytesReceived), "B");
        context().recordScalar("misorderedMessages", static_cast<double>(misordered), "");
        if (bytesReceived > 0)
            context().recordScalar(
                "throughput", 8e6 * static_cast<double>(bytesReceived) / static_cast<double>(lastArrival),
                "Mbps");
    }

private:
    void configure() override
    {
        messageSize = intParameter("messageSize", 1, largestMessage);
        messages = hasPeer() ? intParameter("messages", 1, 1000000) : 0;
        interval = timeParameter("interval");
        endsRun = context().boolParameter("endsRun");
    }

    void start() override
    {
        sendTo(peer, messageSize, sent);
        if (++sent < messages)
            at(now() + interval, "send", [this] { start(); });
    }

    void messageArrived(const Envelope& envelope) override
    {
        if (envelope.tag != expectedFrom[envelope.source]++)
            ++misordered;
        bytesReceived += envelope.bytes;
        lastArrival = now();
        if (endsRun && --counter().awaited == 0)
            endRun();
    }

    /// The application that counts down the messages of all that end the run.
    StreamApp& counter()
    {
        if (!countedBy) {
            for (StreamApp* app : findAll<StreamApp>()) {
                app->countedBy = this;
                awaited += app->endsRun ? app->messages : 0;
            }
        }
        return *countedBy;
    }

    std::int64_t messageSize = 0;
    std::int64_t messages = 0;
    Picoseconds interval = 0;
    bool endsRun = false;
    std::int64_t sent = 0;
    std::int64_t bytesReceived = 0;
    std::int64_t misordered = 0;
    Picoseconds lastArrival = 0;
    std::map<int, std::int64_t> expectedFrom;
    StreamApp* countedBy = nullptr;
    std::int64_t awaited = 0;
};

COWSIM_MODEL(StreamApp);

} // namespace cowsim
