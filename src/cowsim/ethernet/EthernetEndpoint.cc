#include "cowsim/ethernet/Egress.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/net/FrameLimit.h"
#include "cowsim/net/Ports.h"
#include "cowsim/routing/FlowSelector.h"

#include <algorithm>
#include <utility>

namespace cowsim::ethernet {

/// A host's ports on switched Ethernet. A free port takes the oldest message and cuts it into frames.
class EthernetEndpoint : public Endpoint, public FrameLimit, public LanMember {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure)
            ports.resize(checkedPortCount(context()));
        else if (stage == Stage::Prepare)
            connectPorts();
        else if (stage == Stage::Start)
            watchSource(-1);
    }

    Flits framePayload() const override { return lan->mtu(); }
    double cyclesPerByte() const override { return gbps > 0 ? 8000 / gbps : 0; }
    void sourceChanged() override { watchSource(context().now()); }

    void receive(Cycles now, int index, const Message& message) override
    {
        if (message.kind == FrameDue)
            ports[index].arrived = static_cast<WireFrame*>(message.payload);
        else if (message.kind != Wake)
            ports[index].out.setPaused(now, message.kind == Pause);
        touch();
    }

    void decide(Cycles now) override
    {
        for (Port& port : ports)
            if (port.arrived != nullptr)
                takeFrame(now, *std::exchange(port.arrived, nullptr));
        // The message after one that a port took may be for a port before it.
        for (bool again = true; again;) {
            again = false;
            for (int index = 0; index < static_cast<int>(ports.size()); ++index)
                again = serve(now, index) || again;
        }
        for (int index = 0; index < static_cast<int>(ports.size()); ++index)
            if (Egress& out = ports[index].out; out.freeAt() > now && hasWork(now, index))
                out.wakeAt(out.freeAt());
    }

    void openWindow(Cycles now) override
    {
        for (Port& port : ports)
            port.out.openWindow(now);
    }

    void closeWindow(Cycles now) override
    {
        for (const Port& port : ports) {
            if (!port.works)
                continue;
            windowUse.push_back(port.out.closeWindow(now));
            emit(context().signal("linkUse"), windowUse.back().sending);
            emit(context().signal("timeStopped"), windowUse.back().stopped);
        }
    }

    std::optional<PortReading> readPort(int index, Cycles now) const override
    {
        return ports[index].out.read(now, 0);
    }

    void refreshDisplay() override
    {
        for (int index = 0; index < static_cast<int>(ports.size()); ++index)
            displayStopped(context(), index, ports[index].out.isPaused());
    }

    const char* messageName(int /*port*/, const Message& message) const override { return kindName(message); }

private:
    struct Port {
        Egress out;
        bool works = false;
        WireFrame* arrived = nullptr;
        Train* train = nullptr; ///< that is being sent
        std::int32_t nextFrame = 0;
        std::optional<std::int64_t> toldOfPause;
    };

    void connectPorts()
    {
        requireMapper();
        requireLan(*this);
        flowSelector = dynamic_cast<FlowSelector*>(selector);
        if (selector->observesInjection())
            throw InputError(selector->context().path(), "uses ITBs, which Ethernet lacks");
        for (int index = 0; index < static_cast<int>(ports.size()); ++index) {
            Port& port = ports[index];
            port.out.connect(context(), index, *lan);
            port.works = mapper->portWorks(host, index);
            gbps += port.works ? port.out.gbps() : 0;
        }
    }

    /// A message that is due already needs no timer: the ports wake for it when they are free.
    void watchSource(Cycles now)
    {
        const LocalMessage* next = source->peek();
        if (next != nullptr && next->created > now && next->created != sourceWake) {
            sourceWake = next->created;
            context().schedule(sourceWake, {Wake});
        }
    }

    void takeFrame(Cycles now, WireFrame& frame)
    {
        frame.train->packet->wireCycles = frame.ideal;
        if (Packet* whole = lan->retire(now, frame, false))
            deliver(now, *whole);
    }

    bool hasWork(Cycles now, int index) const
    {
        if (ports[index].train != nullptr)
            return true;
        const LocalMessage* next = source->peek();
        if (next == nullptr || next->created > now || !ports[index].works)
            return false;
        return next->route != nullptr ? next->route->sourcePort == index
                                      : mapper->portReaches(host, index, next->destination);
    }

    /// True if a frame starts.
    bool serve(Cycles now, int index)
    {
        Port& port = ports[index];
        if (port.out.freeAt() > now || !hasWork(now, index))
            return false;
        if (port.out.isPaused()) {
            tellOfPause(port);
            return false;
        }
        port.toldOfPause.reset();
        if (port.train == nullptr)
            beginPacket(now, index);
        WireFrame& frame = *lan->frames.acquire();
        frame.train = port.train;
        frame.number = port.nextFrame++;
        frame.payload = std::min(lan->mtu(), port.train->packet->payloadBytes - frame.number * lan->mtu());
        frame.linksPassed = 0;
        frame.ideal = 0;
        if (port.nextFrame == port.train->frames)
            port.train = nullptr;
        port.out.start(now, frame);
        return true;
    }

    void tellOfPause(Port& port)
    {
        const std::int64_t id = port.train != nullptr ? port.train->packet->id : source->peek()->id;
        if (std::exchange(port.toldOfPause, id) != id)
            tell(LogLevel::Detail, id,
                 [&] { return "packet " + std::to_string(id) + " waits: the switch has sent a PAUSE"; });
    }

    void beginPacket(Cycles now, int index)
    {
        const LocalMessage& message = *source->peek();
        if (flowSelector != nullptr)
            flowSelector->setFlow(message.flow);
        Packet& packet = inject(now, message, index);
        const std::vector<RouteFlit>& steps = packet.route.flits;
        if (std::find(steps.begin(), steps.end(), itbMarker) != steps.end())
            throw InputError(context().path(), packet.describe() + " needs an ITB, which Ethernet lacks");
        packet.wireLength = packet.payloadBytes;

        Train& train = *lan->trains.acquire();
        train.packet = &packet;
        train.sender = this;
        train.frames = train.framesLeft = std::max(0, packet.payloadBytes - 1) / lan->mtu() + 1;
        train.damaged = false;
        train.idealFree.assign(steps.size() + 1, 0);
        ports[index].train = &train;
        ports[index].nextFrame = 0;
        source->pop();
        watchSource(now);
    }

    std::vector<Port> ports;
    FlowSelector* flowSelector = nullptr;
    double gbps = 0; ///< of all working ports
    Cycles sourceWake = never;
};

COWSIM_MODEL(EthernetEndpoint);

} // namespace cowsim::ethernet
