#include "cowsim/traffic/Pattern.h"

#include "cowsim/io/TextFile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace cowsim {
namespace {

/// One host among those that take part.
struct Sender {
    const Component& source;
    const HostDirectory& mapper;
    const std::vector<int>& hosts;
    int rank;

    int count() const { return static_cast<int>(hosts.size()); }

    Pattern always(int destinationRank) const
    {
        if (destinationRank == rank)
            return {};
        return [destination = hosts[destinationRank]](std::int64_t, Random&) { return destination; };
    }

    [[noreturn]] void needs(const std::string& what) const
    {
        source.refuse("pattern",
                      "needs " + what + " of hosts, but " + std::to_string(count()) + " take part");
    }
};

Pattern uniform(const Sender& sender)
{
    return [hosts = sender.hosts.data(), others = sender.count() - 1, own = sender.rank](std::int64_t,
                                                                                         Random& stream) {
        const int rank = stream.below(others);
        return hosts[rank + (rank >= own ? 1 : 0)];
    };
}

Pattern hotspot(const Sender& sender)
{
    const Context& context = sender.source.context();
    const std::int64_t target = context.intParameter("hotspot");
    const double share = context.doubleParameter("hotspotShare");
    if (!std::binary_search(sender.hosts.begin(), sender.hosts.end(), target))
        sender.source.refuse("hotspot", "is " + std::to_string(target) + ", but no such host takes part");
    if (std::isnan(share) || share < 0 || share > 1)
        sender.source.refuse("hotspotShare", "must be from 0 to 1");
    if (target == sender.hosts[sender.rank])
        return uniform(sender);
    return [target, share, otherwise = uniform(sender)](std::int64_t sequence, Random& stream) {
        return stream.uniform() < share ? static_cast<int>(target) : otherwise(sequence, stream);
    };
}

Pattern bitReversal(const Sender& sender)
{
    int reversed = 0;
    int span = 1;
    for (; span < sender.count(); span *= 2)
        reversed = 2 * reversed + sender.rank / span % 2;
    if (span != sender.count())
        sender.needs("a power of two");
    return sender.always(reversed);
}

Pattern transpose(const Sender& sender)
{
    const int side = static_cast<int>(std::lround(std::sqrt(sender.count())));
    if (side * side != sender.count())
        sender.needs("a square number");
    return sender.always(sender.rank % side * side + sender.rank / side);
}

/// Hosts stand round a ring in the order of a hash, and each sends to the next: all agree on the
/// permutation without sharing it.
Pattern permutation(const Sender& sender)
{
    const std::uint64_t key = mixKey(sender.source.context().seedSet(), std::string_view("permutation"));
    const auto place = [key](int rank) { return scramble(key + goldenGamma * rank); };
    const std::uint64_t own = place(sender.rank);
    int successor = sender.rank;
    std::uint64_t nearest = ~std::uint64_t{0};
    for (int rank = 0; rank < sender.count(); ++rank) {
        const std::uint64_t ahead = place(rank) - own - 1;
        if (ahead < nearest) {
            nearest = ahead;
            successor = rank;
        }
    }
    return sender.always(successor);
}

Pattern local(const Sender& sender)
{
    const std::int64_t radius = sender.source.context().intParameter("localRadius");
    if (radius < 0)
        sender.source.refuse("localRadius", "must not be negative");
    const int own = sender.hosts[sender.rank];
    std::vector<int> near;
    for (const int host : sender.hosts)
        if (host != own && sender.mapper.distance(own, host) <= radius)
            near.push_back(host);
    if (near.empty())
        return {};
    return [near = std::move(near)](std::int64_t, Random& stream) { return near[stream.below(near.size())]; };
}

Pattern allToAll(const Sender& sender)
{
    return [hosts = sender.hosts.data(), count = sender.count(), own = sender.rank](
               std::int64_t sequence, Random&) { return hosts[(own + 1 + sequence % (count - 1)) % count]; };
}

struct NamedPattern {
    const char* name;
    Pattern (*make)(const Sender&);
};

constexpr std::array<NamedPattern, 8> patterns{{{"uniform", uniform},
                                                {"hotspot", hotspot},
                                                {"bit-reversal", bitReversal},
                                                {"transpose", transpose},
                                                {"permutation", permutation},
                                                {"local", local},
                                                {"bursty", uniform},
                                                {"all-to-all", allToAll}}};

} // namespace

Pattern makePattern(const Component& source, const HostDirectory& mapper, int host)
{
    const std::vector<int>& hosts = mapper.activeHosts();
    if (hosts.size() < 2)
        source.refuse("pattern", "needs at least two hosts");
    const auto rank = static_cast<int>(std::lower_bound(hosts.begin(), hosts.end(), host) - hosts.begin());
    const std::string name = source.context().stringParameter("pattern");
    std::string known;
    for (const NamedPattern& pattern : patterns) {
        if (lowerCase(name) == pattern.name)
            return pattern.make({source, mapper, hosts, rank});
        known += (known.empty() ? "" : ", ") + std::string(pattern.name);
    }
    source.refuse("pattern", "is \"" + name + "\"; the patterns are " + known);
}

} // namespace cowsim
