#include "cowsim/kernel/Registry.h"
#include "cowsim/myrinet/ItbFirmware.h"

namespace example {

/// Lets one of the host's own messages go after each in-transit packet, where the paper's firmware always
/// prefers the in-transit one.
class FairFirmware : public cowsim::ItbFirmware {
public:
    std::optional<Transit> reinject(cowsim::Cycles now, int port, bool localWaits) override
    {
        if (localWaits && hostsTurn) {
            hostsTurn = false;
            return std::nullopt;
        }
        hostsTurn = true;
        return ItbFirmware::reinject(now, port, localWaits);
    }

private:
    bool hostsTurn = false;
};

COWSIM_MODEL(FairFirmware);

} // namespace example
