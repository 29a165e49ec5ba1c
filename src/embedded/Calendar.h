// Forwards a released name.
#pragma once

#include "cowsim/kernel/Calendar.h"
#include "cowsim/kernel/Component.h"
