#include "cowsim/apps/Application.h"
#include "cowsim/hosts/RemoteMemory.h"
#include "cowsim/kernel/Registry.h"

namespace cowsim {

/// Times remote gets: it issues a batch, waits for all of it, and repeats.
class GetPingApp : public Application {
private:
    void configure() override
    {
        bytes = intParameter("smallestSize", 1, largestMessage);
        largestSize = intParameter("largestSize", bytes, largestMessage);
        batch = intParameter("batch", 1, 65536);
        if (batch * largestSize > largestMessage)
            refuse("batch", "times largestSize is more than 1 GiB, the most that may be in flight");
        rounds = intParameter("rounds", 1, 1000000);
    }

    void start() override
    {
        memory = dynamic_cast<RemoteMemory*>(transport);
        if (!memory)
            refuse("transportModule", "names a transport that has no remote get");
        issueBatch();
    }

    void issueBatch()
    {
        for (pending = 0; pending < batch; ++pending)
            memory->get({0, peer, process, bytes, 0});
    }

    void messageArrived(const Envelope& /*envelope*/) override
    {
        if (!memory || --pending > 0)
            return;
        if (++round == rounds)
            endSize();
        if (bytes <= largestSize)
            issueBatch();
        else
            endCurve();
    }

    void endSize()
    {
        const double seconds = static_cast<double>(now() - sizeStarted) / 1e12;
        getTimes.emplace_back(bytes, seconds / static_cast<double>(rounds * batch));
        sizeStarted = now();
        round = 0;
        bytes *= 2;
    }

    void finish() override
    {
        for (const auto& [size, seconds] : getTimes)
            context().recordScalar("getTime[" + std::to_string(size) + "]", seconds, "s");
        if (hasPeer() && bytes <= largestSize)
            warnOfCutCurve(bytes);
    }

    RemoteMemory* memory = nullptr;
    std::int64_t largestSize = 0;
    std::int64_t batch = 0;
    std::int64_t rounds = 0;
    std::int64_t bytes = 0;
    std::int64_t round = 0;
    std::int64_t pending = 0;
    Picoseconds sizeStarted = 0;
    std::vector<std::pair<std::int64_t, double>> getTimes;
};

COWSIM_MODEL(GetPingApp);

} // namespace cowsim
