#include "cowsim/apps/Application.h"
#include "cowsim/kernel/Drawn.h"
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
        if (bytesMeasured > 0)
            context().recordScalar("throughput",
                                   8e6 * static_cast<double>(bytesMeasured) /
                                       static_cast<double>(lastArrival - measuredFrom),
                                   "Mbps");
    }

private:
    void configure() override
    {
        readSizes();
        peerProcess = static_cast<int>(intParameter("peerProcess", -1, std::numeric_limits<int>::max()));
        messages = hasPeer() ? intParameter("messages", 1, 1000000) : 0;
        size = Drawn(*this, "messageSize", largestMessage);
        interval = Drawn(*this, "interval", 1000);
        sizeStream = randomStream("sizes");
        intervalStream = randomStream("intervals");
        measuredFrom = context().warmupPeriod() * context().cycleLength();
        endsRun = context().boolParameter("endsRun");
    }

    void readSizes()
    {
        const std::string list = context().stringParameter("messageSizes");
        for (const std::string_view word : splitWords(list, " \t,")) {
            const std::int64_t bytes = parseInteger(word).value_or(-1);
            if (bytes < 0 || bytes > largestMessage)
                refuse("messageSizes", "holds \"" + std::string(word) + "\", which is not a size from 0 to " +
                                           std::to_string(largestMessage) + " bytes");
            sizes.push_back(bytes);
        }
    }

    bool talksToAnotherProcess() const override { return peerProcess >= 0 && peerProcess != process; }

    static std::uint64_t tokenOf(std::int64_t number) { return ~static_cast<std::uint64_t>(number); }

    void start() override
    {
        const std::int64_t bytes = sizes.empty() ? static_cast<std::int64_t>(size(sizeStream))
                                                 : sizes[static_cast<std::size_t>(sent) % sizes.size()];
        transport->send({0, peer, process, bytes, sent, peerProcess, tokenOf(sent)});
        bytesSent += bytes;
        if (++sent < messages)
            at(now() + toPicoseconds(interval(intervalStream)), "send", [this] { start(); });
    }

    void messageArrived(const Envelope& envelope) override
    {
        const std::int64_t expected = expectedFrom[{envelope.source, envelope.process}]++;
        if (envelope.tag != expected || envelope.token != tokenOf(expected))
            ++misordered;
        bytesReceived += envelope.bytes;
        bytesMeasured += now() > measuredFrom ? envelope.bytes : 0;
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
    Drawn size;
    Drawn interval;
    Random sizeStream;
    Random intervalStream;
    bool endsRun = false;
    std::int64_t sent = 0;
    std::int64_t bytesSent = 0;
    std::int64_t bytesReceived = 0;
    std::int64_t misordered = 0;
    Picoseconds measuredFrom = 0;
    std::int64_t bytesMeasured = 0;
    Picoseconds lastArrival = 0;
    std::map<std::pair<int, int>, std::int64_t> expectedFrom;
    StreamApp* countedBy = nullptr;
    std::int64_t awaited = 0;
};

COWSIM_MODEL(StreamApp);

} // namespace cowsim
