#pragma once

#include "opp/ModelMessage_m.h"

namespace cowsim::opp {

/// A new message that shows what a payload, if any, holds now: Qtenv's log keeps copies of messages for
/// longer than the model keeps a payload.
ModelMessage* inspectableMessage(const char* name, const Payload* payload);

} // namespace cowsim::opp
