#pragma once

#include "cowsim/hosts/ethernet/EthernetNic.h"

namespace cowsim {

/// Spreads the frames of a connection over the NICs that reach its peer.
class LinkScheduler : public Component {
public:
    /// An index into `links`. `turn` counts the connection's frames so far.
    virtual std::size_t choose(const std::vector<EthernetNic*>& links, std::size_t turn,
                               std::int64_t payloadBytes) = 0;
};

} // namespace cowsim
