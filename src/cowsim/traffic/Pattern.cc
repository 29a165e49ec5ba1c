#include "cowsim/traffic/Pattern.h"

#include "cowsim/kernel/Words.h"

#include <algorithm>
#include <utility>

namespace cowsim {
namespace {

std::vector<std::pair<std::string, PatternMaker>>& registeredPatterns()
{
    static std::vector<std::pair<std::string, PatternMaker>> patterns;
    return patterns;
}

} // namespace

Pattern Sender::always(int destinationRank) const
{
    if (destinationRank == rank)
        return {};
    return [destination = hosts.at(destinationRank)](std::int64_t, Random&) { return destination; };
}

void Sender::needs(const std::string& what) const
{
    source.refuse("pattern", "needs " + what + " of hosts, but " + std::to_string(count()) + " take part");
}

bool registerPattern(const char* name, PatternMaker maker)
{
    registeredPatterns().emplace_back(name, maker);
    return true;
}

Pattern makePattern(const Component& source, const HostDirectory& mapper, int host, PatternMemory& memory)
{
    const std::vector<int>& hosts = mapper.activeHosts();
    if (hosts.size() < 2)
        source.refuse("pattern", "needs at least two hosts");
    const auto rank = static_cast<int>(std::lower_bound(hosts.begin(), hosts.end(), host) - hosts.begin());
    const std::string given = source.context().stringParameter("pattern");
    const std::size_t colon = given.find(':');
    const std::string name = lowerCase(given.substr(0, colon));
    const std::string argument(colon == std::string::npos ? ""
                                                          : trim(std::string_view(given).substr(colon + 1)));
    std::string known;
    for (const auto& [form, make] : registeredPatterns()) {
        const std::size_t ownColon = form.find(':');
        if (name == form.substr(0, ownColon) &&
            (ownColon == std::string::npos) == (colon == std::string::npos))
            return make({source, mapper, hosts, rank, argument, memory[given]});
        known += (known.empty() ? "" : ", ") + form;
    }
    source.refuse("pattern", "is \"" + given + "\"; the patterns are " + known);
}

Pattern makePattern(const Component& source, const HostDirectory& mapper, int host)
{
    PatternMemory memory;
    return makePattern(source, mapper, host, memory);
}

} // namespace cowsim
