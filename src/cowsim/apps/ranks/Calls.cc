#include "cowsim/apps/ranks/Calls.h"

#include <algorithm>
#include <numeric>

namespace cowsim::ranks {

Group::Group(std::vector<int> itsMembers) : members(std::move(itsMembers)), placesByRank(members.size())
{
    std::iota(placesByRank.begin(), placesByRank.end(), 0);
    std::sort(placesByRank.begin(), placesByRank.end(),
              [&](int left, int right) { return members[left] < members[right]; });
}

std::optional<int> Group::placeOf(int rank) const
{
    if (members.empty())
        return rank;
    const auto found = std::partition_point(placesByRank.begin(), placesByRank.end(),
                                            [&](int place) { return members[place] < rank; });
    return found != placesByRank.end() && members[*found] == rank ? std::optional(*found) : std::nullopt;
}

bool Group::repeatsARank() const
{
    return std::adjacent_find(placesByRank.begin(), placesByRank.end(), [&](int left, int right) {
               return members[left] == members[right];
           }) != placesByRank.end();
}

bool RepeatedCall::next(int rank, Call& call)
{
    if (left[rank] == 0)
        return false;
    --left[rank];
    call = repeated;
    return true;
}

} // namespace cowsim::ranks
