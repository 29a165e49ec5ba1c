#include "cowsim/apps/collectives/Algorithm.h"

#include <algorithm>
#include <set>

namespace cowsim::collectives {
namespace {

std::vector<Algorithm>& registry()
{
    static std::vector<Algorithm> registered;
    return registered;
}

} // namespace

bool registerAlgorithm(const char* collective, const char* name, void (*fill)(Round&))
{
    registry().push_back({collective, name, fill});
    return true;
}

const std::vector<Algorithm>& algorithms()
{
    return registry();
}

std::optional<int> findAlgorithm(std::string_view collective, std::string_view name)
{
    for (std::size_t place = 0; place < algorithms().size(); ++place)
        if (algorithms()[place].collective == collective && algorithms()[place].name == name)
            return static_cast<int>(place);
    return std::nullopt;
}

std::string algorithmsOf(std::string_view collective)
{
    std::string names;
    for (const Algorithm& algorithm : algorithms())
        if (algorithm.collective == collective)
            names += (names.empty() ? "" : ", ") + algorithm.name;
    return names;
}

std::vector<std::string> collectiveNames()
{
    std::set<std::string> names;
    for (const Algorithm& algorithm : algorithms())
        names.insert(algorithm.collective);
    return {names.begin(), names.end()};
}

std::int64_t Layout::bytesOf(const Part& part) const
{
    const bool uneven = offsets.size() == static_cast<std::size_t>(part.pieces) + 1;
    const auto offset = [&](int piece) { return uneven ? offsets[piece] : bytes * piece / part.pieces; };
    const int end = part.first + part.count;
    if (part.bit == 0)
        return offset(std::min(end, part.pieces)) - offset(part.first) +
               offset(std::max(end - part.pieces, 0));
    std::int64_t sum = 0;
    for (int piece = part.bit; piece < end; piece += 2 * part.bit)
        sum += offset(std::min(piece + part.bit, end)) - offset(piece);
    return sum;
}

} // namespace cowsim::collectives
