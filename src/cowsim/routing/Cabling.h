// Forwards a released name.
#pragma once

#include "cowsim/routing/PortMap.h"
