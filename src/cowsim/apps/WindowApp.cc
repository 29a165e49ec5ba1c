#include "cowsim/apps/Application.h"
#include "cowsim/apps/NetPipe.h"
#include "cowsim/kernel/Registry.h"

#include <stdexcept>

namespace cowsim {

/// Times a window of messages of each size, from the first call to the peer's answer.
class WindowApp : public Application {
public:
    void finish() override
    {
        for (const netpipe::Point& point : points)
            context().recordScalar("messageTime[" + std::to_string(point.bytes) + "]", point.seconds, "s");
        if (hasPeer() && points.size() < sizes.size())
            warnOfCutCurve(sizes[points.size()]);
    }

private:
    enum Tag : std::uint8_t { Data, LastData, Answer };

    void configure() override
    {
        window = intParameter("window", 1, 1000000);
        try {
            sizes = netpipe::chooseSizes(context().stringParameter("sizes"), 1,
                                         intParameter("largestSize", 1, largestMessage));
        } catch (const std::invalid_argument& error) {
            refuse("sizes", error.what());
        }
    }

    void start() override
    {
        started = now();
        for (std::int64_t message = 1; message <= window; ++message)
            sendTo(peer, sizes[points.size()], message == window ? LastData : Data);
    }

    void messageArrived(const Envelope& envelope) override
    {
        if (envelope.tag == LastData)
            sendTo(envelope.source, 1, Answer);
        if (envelope.tag != Answer || !hasPeer())
            return;
        const double seconds = static_cast<double>(now() - started) / 1e12;
        points.push_back({sizes[points.size()], seconds / static_cast<double>(window)});
        if (points.size() == sizes.size())
            endCurve();
        else
            start();
    }

    std::int64_t window = 0;
    std::vector<std::int64_t> sizes;
    Picoseconds started = 0;
    std::vector<netpipe::Point> points;
};

COWSIM_MODEL(WindowApp);

} // namespace cowsim
