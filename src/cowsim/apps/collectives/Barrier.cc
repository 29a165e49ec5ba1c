#include "cowsim/apps/collectives/Algorithm.h"

namespace cowsim::collectives {
namespace {

/// Its messages have the size of the vector, which in a trace is 0.
void barrierDissemination(Round& round)
{
    if (const auto step = round.within(doublingsTo(round.ranks))) {
        round.send(round.after(1 << *step), whole);
        round.receive(round.after(-(1 << *step)), whole);
    }
}
COWSIM_COLLECTIVE("barrier", "dissemination", barrierDissemination);

} // namespace
} // namespace cowsim::collectives
