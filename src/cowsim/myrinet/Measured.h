// Forwards a released name.
#pragma once

#include "cowsim/net/Measured.h"
