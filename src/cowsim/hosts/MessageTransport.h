#pragma once

#include "cowsim/hosts/HostPart.h"

#include <functional>
#include <map>

namespace cowsim {

constexpr std::int64_t largestMessage = std::int64_t{1} << 30U;

/// A message from a process to the process with the same number on another host.
struct Envelope {
    int source = 0; ///< filled in by the transport
    int destination = 0;
    int process = 0; ///< also the core that it runs on
    std::int64_t bytes = 0;
    std::int64_t tag = 0; ///< the application's own
};

/// Carries whole messages between hosts, reliably, and charges the hosts for it.
class MessageTransport : public HostPart {
public:
    using Receiver = std::function<void(const Envelope&)>;

    /// Valid from Stage::Prepare on.
    virtual bool reaches(int host) const = 0;
    virtual void send(Envelope envelope) = 0;
    /// False if another application has this process number.
    bool listen(int process, Receiver receiver)
    {
        return receivers.emplace(process, std::move(receiver)).second;
    }

protected:
    void deliver(const Envelope& envelope) const
    {
        const auto receiver = receivers.find(envelope.process);
        if (receiver == receivers.end())
            throw InputError(context().path(), "got a message from host " + std::to_string(envelope.source) +
                                                   ", but has no process " +
                                                   std::to_string(envelope.process));
        receiver->second(envelope);
    }

private:
    std::map<int, Receiver> receivers;
};

} // namespace cowsim
