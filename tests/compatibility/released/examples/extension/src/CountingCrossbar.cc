#include "cowsim/kernel/Registry.h"
#include "cowsim/myrinet/Crossbar.h"

namespace extension {

/// Reports each packet that it forwards.
class CountingCrossbar : public cowsim::Crossbar {
public:
    void initialize(cowsim::Stage stage) override
    {
        Crossbar::initialize(stage);
        if (stage == cowsim::Stage::Configure)
            forwarded = context().signal("forwarded");
    }

private:
    void outputGranted(cowsim::Cycles /*now*/, int /*input*/, int /*output*/,
                       const cowsim::Packet& packet) override
    {
        emit(forwarded, packet.payloadBytes);
    }

    cowsim::Signal forwarded;
};

COWSIM_MODEL(CountingCrossbar);

} // namespace extension
