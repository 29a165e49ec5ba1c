#include "cowsim/apps/Application.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/kernel/Words.h"

namespace cowsim {

/// Sends numbered messages without waiting for an answer, and checks the order of those that it gets.
class StreamApp : public Application {
public:
    void finish() override
    {
        context().recordScalar("bytesSent", static_cast<double>(bytesSent), "B");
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
        readSizes();
        peerProcess = static_cast<int>(intParameter("peerProcess", -1, std::numeric_limits<int>::max()));
        messages = hasPeer() ? intParameter("messages", 1, 1000000) : 0;
        interval = timeParameter("interval");
        endsRun = context().boolParameter("endsRun");
    }

    void readSizes()
    {
        const std::string list = context().stringParameter("messageSizes");
        for (const std::string_view word : splitWords(list, " \t,")) {
            const std::int64_t size = parseInteger(word).value_or(-1);
            if (size < 0 || size > largestMessage)
                refuse("messageSizes", "holds \"" + std::string(word) + "\", which is not a size from 0 to " +
                                           std::to_string(largestMessage) + " bytes");
            sizes.push_back(size);
        }
        if (sizes.empty())
            sizes.push_back(intParameter("messageSize", 1, largestMessage));
    }

    bool talksToAnotherProcess() const override { return peerProcess >= 0 && peerProcess != process; }

    void start() override
    {
        const std::int64_t bytes = sizes[static_cast<std::size_t>(sent) % sizes.size()];
        transport->send({0, peer, process, bytes, sent, peerProcess});
        bytesSent += bytes;
        if (++sent < messages)
            at(now() + interval, "send", [this] { start(); });
    }

    void messageArrived(const Envelope& envelope) override
    {
        if (envelope.tag != expectedFrom[{envelope.source, envelope.process}]++)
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

    std::vector<std::int64_t> sizes;
    int peerProcess = -1;
    std::int64_t messages = 0;
    Picoseconds interval = 0;
    bool endsRun = false;
    std::int64_t sent = 0;
    std::int64_t bytesSent = 0;
    std::int64_t bytesReceived = 0;
    std::int64_t misordered = 0;
    Picoseconds lastArrival = 0;
    std::map<std::pair<int, int>, std::int64_t> expectedFrom;
    StreamApp* countedBy = nullptr;
    std::int64_t awaited = 0;
};

COWSIM_MODEL(StreamApp);

} // namespace cowsim
