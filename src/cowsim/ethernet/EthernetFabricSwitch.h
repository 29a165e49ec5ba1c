#pragma once

#include "cowsim/ethernet/Egress.h"
#include "cowsim/net/SwitchNode.h"

#include <vector>

namespace cowsim::ethernet {

/// A store-and-forward switch. A frame takes room in the buffer of its input until it has left, and each
/// output sends its frames in the order of their arrival.
class EthernetFabricSwitch : public SwitchNode, public Measured, public LanMember {
public:
    void initialize(Stage stage) override;
    void receive(Cycles now, int index, const Message& message) override;
    void decide(Cycles now) override;
    void finish() override;
    void refreshDisplay() override;
    const char* messageName(int /*port*/, const Message& message) const override { return kindName(message); }

    void openWindow(Cycles now) override;
    void closeWindow(Cycles now) override;
    std::optional<PortReading> readPort(int index, Cycles now) const override;
    std::optional<std::string> findDeadlock(const std::vector<SwitchNode*>& switches,
                                            Cycles now) const override;

private:
    friend class PauseLoopFinder;

    struct Port {
        // As an input.
        WireFrame* arrived = nullptr;
        std::int64_t held = 0;
        std::int64_t pauseAbove = 0;
        std::int64_t resumeAt = 0;
        bool pausing = false;
        Cycles heardAt = 0; ///< when the far end has the last PAUSE or resume

        // As an output.
        Egress out;
        FrameQueue waiting;
        std::int64_t leavingBytes = 0; ///< of the frame on the link, which still takes room
        int leavingInput = 0;
        std::int64_t leavingId = 0;
    };

    void connectPorts();
    void setMarks(int index);
    void release(Cycles now, Port& output);
    void admit(Cycles now, int input, WireFrame& frame);
    void serve(Cycles now, int index);
    void controlFlow(Cycles now, int index);
    static std::string obstacle(const Port& output, const WireFrame& frame);

    Cycles routingDelay = 0;
    std::int64_t portBuffer = 0;
    std::vector<Port> ports;
    std::vector<int> dueInputs; ///< the ports that this cycle concerns
    std::vector<int> dueOutputs;
    Signal dropSignal;
    Signal pauseSignal;
    std::int64_t peakBuffer = 0;
};

} // namespace cowsim::ethernet
