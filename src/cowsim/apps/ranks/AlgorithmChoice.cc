#include "cowsim/apps/ranks/AlgorithmChoice.h"

#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/kernel/Words.h"

#include <algorithm>
#include <stdexcept>

namespace cowsim::ranks {
namespace {

int algorithmNamed(const std::string& collective, std::string_view name)
{
    if (const auto found = collectives::findAlgorithm(collective, name))
        return *found;
    if (const std::string known = collectives::algorithmsOf(collective); !known.empty())
        throw std::invalid_argument(collective + " has no algorithm '" + std::string(name) + "'; it has " +
                                    known);
    std::string known;
    for (const std::string& each : collectives::collectiveNames())
        known += (known.empty() ? "" : ", ") + each;
    throw std::invalid_argument("there is no collective '" + collective + "'; there are " + known);
}

} // namespace

void AlgorithmChoice::add(std::string_view rules)
{
    for (const std::string_view rule : splitWords(rules)) {
        const std::size_t equals = rule.find('=');
        const auto malformed = [&] {
            return std::invalid_argument("'" + std::string(rule) +
                                         "' is not a rule such as allreduce=ring, or with rising sizes in "
                                         "bytes, allreduce=recursive-doubling,2048:ring");
        };
        if (equals == std::string_view::npos)
            throw malformed();
        const std::string collective(rule.substr(0, equals));
        std::vector<Range> bySize;
        for (const std::string_view entry : splitWords(rule.substr(equals + 1), ",")) {
            const std::size_t colon = entry.find(':');
            const bool sized = colon != std::string_view::npos;
            const std::int64_t from = sized ? parseInteger(entry.substr(0, colon)).value_or(-1) : 0;
            if (bySize.empty() ? from != 0 : from <= bySize.back().fromBytes)
                throw malformed();
            bySize.push_back({from, algorithmNamed(collective, sized ? entry.substr(colon + 1) : entry)});
        }
        if (bySize.empty())
            throw malformed();
        if (bySize.size() > 1 && collective.back() == 'v')
            throw std::invalid_argument(collective + " takes one algorithm, as its ranks do not know each "
                                                     "other's sizes");
        ranges[collective] = std::move(bySize);
    }
}

int AlgorithmChoice::choose(const std::string& collective, std::int64_t bytes) const
{
    const auto rule = ranges.find(collective);
    if (rule == ranges.end()) {
        const std::string known = collectives::algorithmsOf(collective);
        return algorithmNamed(collective, known.substr(0, known.find(',')));
    }
    return std::find_if(rule->second.rbegin(), rule->second.rend(),
                        [&](const Range& range) { return range.fromBytes <= bytes; })
        ->algorithm;
}

} // namespace cowsim::ranks
