#pragma once

#include "cowsim/hosts/MessageTransport.h"

namespace cowsim {

/// A process that exchanges messages with the process of the same number on other hosts.
class Application : public HostPart {
public:
    void initialize(Stage stage) final;

protected:
    virtual void configure() = 0;
    /// Called at time zero, if there is a peer.
    virtual void start() = 0;
    virtual void messageArrived(const Envelope& envelope) = 0;
    /// Whether its peer may be this very host.
    virtual bool talksToAnotherProcess() const { return false; }

    bool hasPeer() const { return peer >= 0; }
    void sendTo(int host, std::int64_t bytes, std::int64_t tag)
    {
        transport->send({0, host, process, bytes, tag});
    }
    /// Its last size is measured, which ends the run.
    void endCurve();
    /// For finish(). Warns once, unless some application has measured all its sizes.
    void warnOfCutCurve(std::int64_t firstMissingSize);

    int peer = -1;
    int process = 0;
    MessageTransport* transport = nullptr;

private:
    void warnIfNobodySends();

    bool peersChecked = false;
    bool curveEnded = false;
    bool curvesChecked = false;
};

} // namespace cowsim
