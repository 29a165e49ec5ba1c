#pragma once

#include "cowsim/kernel/Component.h"

namespace cowsim {

class Mapper;

/// How the mapper recognises a switch. Its wiring is in context().link().
class SwitchNode : public Component {};

/// How the mapper recognises a host's NIC.
class HostNode : public Component {
public:
    /// Called in Stage::Discover. Hosts and switches are numbered in the order of the NED tree.
    virtual void attach(Mapper& mapper, int host) = 0;
};

} // namespace cowsim
