// Forwards a released name.
#pragma once

#include "cowsim/net/HostNode.h"
#include "cowsim/net/SwitchNode.h"
