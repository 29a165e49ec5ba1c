#include "cowsim/apps/Application.h"

#include "cowsim/apps/NetPipe.h"
#include "cowsim/apps/ranks/RankApp.h"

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
    } else if (stage == Stage::Start && !peersChecked)
        warnIfNobodySends();
}

void Application::warnIfNobodySends()
{
    bool somebodySends = !findAll<ranks::RankApp>().empty();
    for (Application* app : findAll<Application>()) {
        app->peersChecked = true;
        somebodySends = somebodySends || app->hasPeer();
    }
    if (!somebodySends)
        context().warn("no application has a peer, so none begins to send; give one its peer's host, as in " +
                       context().path() + ".peer = 1");
}

void Application::endCurve()
{
    curveEnded = true;
    endRun();
}

void Application::warnOfCutCurve(std::int64_t firstMissingSize)
{
    if (curvesChecked)
        return;
    bool someCurveEnded = false;
    for (Application* app : findAll<Application>()) {
        app->curvesChecked = true;
        someCurveEnded = someCurveEnded || app->curveEnded;
    }
    if (!someCurveEnded)
        context().warn(netpipe::describeCutCurve(context().path(), firstMissingSize));
}

} // namespace cowsim
