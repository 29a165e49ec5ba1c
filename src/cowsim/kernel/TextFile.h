// Forwards a released name.
#pragma once

#include "cowsim/io/TextFile.h"
