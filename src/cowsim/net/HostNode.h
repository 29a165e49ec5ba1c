#pragma once

#include "cowsim/net/HostDirectory.h"

namespace cowsim {

/// How the mapper recognises a host's NIC.
class HostNode : public Component {
public:
    /// Called in Stage::Discover. Hosts and switches are numbered in the order of the NED tree.
    virtual void attach(HostDirectory& mapper, int host) = 0;
};

} // namespace cowsim
