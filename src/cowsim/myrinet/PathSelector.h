// Forwards a released name.
#pragma once

#include "cowsim/net/PathSelector.h"
