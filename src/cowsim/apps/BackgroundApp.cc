#include "cowsim/hosts/MessageTransport.h"
#include "cowsim/kernel/Registry.h"

#include <algorithm>
#include <memory>

namespace cowsim {

/// Poisson messages to the other hosts that run one of these, each as likely as the next.
class BackgroundApp : public HostPart {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            bytes = intParameter("bytes", 1, largestMessage);
            load = doubleParameter("load", 0, 1e4);
            credits = intParameter("window", 1, 1 << 20);
            process = static_cast<int>(intParameter("process", 0, std::numeric_limits<int>::max()));
            arrivals = randomStream("arrivals");
            destinations = randomStream("destinations");
        } else if (stage == Stage::Discover) {
            transport =
                &find<MessageTransport>(context().stringParameter("transportModule"), "a message transport");
            if (!transport->listen(process, [this](const Envelope& envelope) { arrived(envelope); }))
                refuse("process", "is also the number of another application on this transport");
        } else if (stage == Stage::Start && load > 0) {
            if (!all)
                introduceAll();
            if (all->size() > 1 && place >= 0)
                awaitNext();
        }
    }

    void finish() override { context().recordScalar("bytesSent", static_cast<double>(sent * bytes), "B"); }

private:
    void introduceAll()
    {
        const std::vector<BackgroundApp*> apps = findAll<BackgroundApp>();
        const auto list = std::make_shared<std::vector<BackgroundApp*>>();
        for (BackgroundApp* app : apps) {
            app->all = list;
            if (std::any_of(apps.begin(), apps.end(), [&](const BackgroundApp* other) {
                    return app->transport->reaches(other->transport->host());
                })) {
                app->place = static_cast<int>(list->size());
                list->push_back(app);
            }
        }
    }

    void awaitNext()
    {
        constexpr double farFuture = 1e18;
        const double meanGap = 1000 * static_cast<double>(bytes) / load;
        nextArrival += std::llround(std::min(arrivals.exponential(meanGap), farFuture));
        at(nextArrival, "background", [this] {
            ++owed;
            sendOwed();
            awaitNext();
        });
    }

    void sendOwed()
    {
        for (; owed > 0 && credits > 0; --owed, --credits, ++sent) {
            const BackgroundApp& to =
                *(*all)[(place + 1 + destinations.below(all->size() - 1)) % all->size()];
            transport->send({0, to.transport->host(), process, bytes, place, to.process});
        }
    }

    void arrived(const Envelope& envelope)
    {
        BackgroundApp& sender = *(*all)[envelope.tag];
        sender.atFromOutside(now(), 0, "delivered", [&sender] {
            ++sender.credits;
            sender.sendOwed();
        });
    }

    std::int64_t bytes = 0;
    double load = 0;
    int process = 0;
    Random arrivals;
    Random destinations;
    MessageTransport* transport = nullptr;
    std::shared_ptr<std::vector<BackgroundApp*>> all; ///< those that reach others; one list serves all
    int place = -1;
    Picoseconds nextArrival = 0;
    std::int64_t owed = 0;
    std::int64_t credits = 0;
    std::int64_t sent = 0;
};

COWSIM_MODEL(BackgroundApp);

} // namespace cowsim
