#pragma once

#include "cowsim/hosts/Envelope.h"
#include "cowsim/hosts/HostPart.h"

#include <functional>
#include <map>

namespace cowsim {

class HostResources;

/// Carries whole messages between processes, and charges the hosts for it. Those from one process to
/// another arrive once and in order.
class MessageTransport : public HostPart {
public:
    using Receiver = std::function<void(const Envelope&)>;

    /// This host's number, from Stage::Prepare on. With -1 a transport cannot send within its host.
    virtual int host() const { return -1; }
    /// Whether another host can be sent to. Valid in Stage::Start and later.
    virtual bool reaches(int host) const = 0;
    /// To this host, or to one that it reaches. No receiver is called before it returns.
    virtual void send(Envelope envelope) = 0;
    /// False if another application has this process number.
    bool listen(int process, Receiver receiver)
    {
        return receivers.emplace(process, std::move(receiver)).second;
    }

protected:
    void deliver(const Envelope& envelope) const;
    /// Through shared memory: the sender calls and copies, and the receiver calls.
    void sendWithinHost(const Envelope& envelope, HostResources& resources);
    /// `when`, or the last time given for this process if that is later. Work that costs nothing waits for
    /// no core, and would else overtake what the process began before.
    Picoseconds inTurn(int process, Picoseconds when);

private:
    std::map<int, Receiver> receivers;
    std::map<int, Picoseconds> turns;
};

} // namespace cowsim
