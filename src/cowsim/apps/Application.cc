#include "cowsim/apps/Application.h"

namespace cowsim {

void Application::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        peer = static_cast<int>(intParameter("peer", -1, std::numeric_limits<int>::max()));
        process = static_cast<int>(intParameter("process", 0, std::numeric_limits<int>::max()));
        configure();
    } else if (stage == Stage::Discover) {
        transport =
            &find<MessageTransport>(context().stringParameter("transportModule"), "a message transport");
        if (!transport->listen(process, [this](const Envelope& envelope) { messageArrived(envelope); }))
            refuse("process", "is also the number of another application on this transport");
    } else if (stage == Stage::Start && hasPeer()) {
        if (!transport->reaches(peer) && !(peer == transport->host() && talksToAnotherProcess()))
            refuse("peer", "is " + std::to_string(peer) + ", which is not a host that this one reaches");
        at(0, "start", [this] { start(); });
    }
}

} // namespace cowsim
