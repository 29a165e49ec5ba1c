#pragma once

#include "cowsim/net/HostNode.h"
#include "cowsim/net/SwitchNode.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace cowsim {

/// What is at the other end of a port's cable.
struct FarEnd {
    enum Kind : std::uint8_t { Nothing, Switch, Host };

    Kind kind = Nothing;
    int node = 0;
    int port = 0;
    double gbps = 0; ///< 0 on a fabric whose cables have no rates
};

/// The cables of a network, by node and port. Methods throw std::invalid_argument with the cause.
struct PortMap {
    std::vector<std::vector<FarEnd>> switches;
    std::vector<std::vector<FarEnd>> hosts;
    std::vector<bool> hostFailed; ///< its switches have all failed

    static PortMap explore(const std::vector<SwitchNode*>& switchNodes,
                           const std::vector<HostNode*>& hostNodes, double defaultGbps = 0);

    /// "0-1" is every cable between two switches, and "0:4" the cable in port 4 of switch 0.
    void failLinks(std::string_view list);
    void failSwitches(std::string_view list);
    /// With `mayLoseHosts`, unplugs everything but the connected part with the most hosts. Without, it
    /// keeps all parts with hosts, and refuses the network unless every two hosts share one.
    void keepLargestPart(bool mayLoseHosts);

private:
    int parseSwitch(std::string_view word) const;
    void unplug(FarEnd& end);
    void failCable(FarEnd& end);
};

using Cabling = PortMap; ///< its released name

} // namespace cowsim
