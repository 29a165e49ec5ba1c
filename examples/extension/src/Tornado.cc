#include "cowsim/traffic/Pattern.h"

namespace {

/// Each host sends to the one that is just short of half way round.
cowsim::Pattern tornado(const cowsim::Sender& sender)
{
    const int steps = (sender.count() + 1) / 2 - 1;
    return sender.always((sender.rank + steps) % sender.count());
}

COWSIM_PATTERN("tornado", tornado);

} // namespace
