// Forwards a released name.
#pragma once

#include "cowsim/net/Route.h"
