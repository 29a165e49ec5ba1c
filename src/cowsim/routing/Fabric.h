// Forwards a released name.
#pragma once

#include "cowsim/routing/RoutingGraph.h"
