#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/apps/collectives/Phases.h"

namespace cowsim::collectives {
namespace {

void allreduceRing(Round& round)
{
    ringOfSums(round);
    ringOfCopies(round);
}
COWSIM_COLLECTIVE("allreduce", "ring", allreduceRing);

void allreduceRecursiveDoubling(Round& round)
{
    Hypercube cube(round);
    cube.foldSums();
    cube.exchangeSums();
    cube.unfoldWhole();
}
COWSIM_COLLECTIVE("allreduce", "recursive-doubling", allreduceRecursiveDoubling);

void allreduceRabenseifner(Round& round)
{
    Hypercube cube(round);
    cube.foldSums();
    cube.halve();
    cube.redouble();
    cube.unfoldWhole();
}
COWSIM_COLLECTIVE("allreduce", "rabenseifner", allreduceRabenseifner);

} // namespace
} // namespace cowsim::collectives
