// The patterns that come with cowsim. SyntheticSource.ned describes them.

#include "cowsim/kernel/Words.h"
#include "cowsim/net/Endpoint.h"
#include "cowsim/traffic/Pattern.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace cowsim {
namespace {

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

/// Hosts stand round a ring in the order of a hash, and each sends to the next.
Pattern permutation(const Sender& sender)
{
    if (!sender.shared.has_value()) {
        const std::uint64_t key = mixKey(sender.source.context().seedSet(), std::string_view("permutation"));
        const auto place = [key](int rank) { return scramble(key + goldenGamma * rank); };
        std::vector<int> ring(sender.count());
        std::iota(ring.begin(), ring.end(), 0);
        std::sort(ring.begin(), ring.end(), [&](int left, int right) { return place(left) < place(right); });
        auto& successors = sender.shared.emplace<std::vector<int>>(ring.size());
        for (std::size_t at = 0; at < ring.size(); ++at)
            successors[ring[at]] = ring[(at + 1) % ring.size()];
    }
    return sender.always(std::any_cast<std::vector<int>&>(sender.shared)[sender.rank]);
}

/// Ranks in rising order, kept as runs, so that a large neighbourhood takes little room.
struct Neighbourhood {
    std::vector<int> firstRanks;
    std::vector<int> countsBefore;
    int size = 0;

    void add(int first, int end)
    {
        if (size == 0 || rankAt(size - 1) != first - 1) {
            firstRanks.push_back(first);
            countsBefore.push_back(size);
        }
        size += end - first;
    }

    int rankAt(int place) const
    {
        const auto run =
            std::upper_bound(countsBefore.begin(), countsBefore.end(), place) - countsBefore.begin() - 1;
        return firstRanks[run] + place - countsBefore[run];
    }
};

/// Consecutive hosts of one switch are equally far from all others, so one speaks for the group.
struct SwitchGroups {
    std::vector<int> firstRanks; ///< and the number of hosts at the end
    std::map<std::pair<int, std::int64_t>, std::shared_ptr<const Neighbourhood>>
        near; ///< by group and radius

    explicit SwitchGroups(const Sender& sender)
    {
        std::vector<const Component*> switchOf;
        for (const Component* part : sender.source.context().componentsAt("<root>"))
            if (dynamic_cast<const Endpoint*>(part) != nullptr)
                switchOf.push_back(part->context().portCount() == 1 ? part->context().link(0).peer : nullptr);
        for (int rank = 0; rank < sender.count(); ++rank) {
            const Component* own = switchOf.at(sender.hosts[rank]);
            if (rank == 0 || own == nullptr || own != switchOf[sender.hosts[rank - 1]])
                firstRanks.push_back(rank);
        }
        firstRanks.push_back(sender.count());
    }

    std::shared_ptr<const Neighbourhood> around(const Sender& sender, std::int64_t radius)
    {
        const int own = *(std::upper_bound(firstRanks.begin(), firstRanks.end(), sender.rank) - 1);
        std::shared_ptr<const Neighbourhood>& known = near[{own, radius}];
        if (!known) {
            Neighbourhood found;
            for (std::size_t group = 0; group + 1 < firstRanks.size(); ++group)
                if (firstRanks[group] == own ||
                    sender.mapper.distance(sender.hosts[own], sender.hosts[firstRanks[group]]) <= radius)
                    found.add(firstRanks[group], firstRanks[group + 1]);
            known = std::make_shared<const Neighbourhood>(std::move(found));
        }
        return known;
    }
};

Pattern local(const Sender& sender)
{
    const std::int64_t radius = sender.source.context().intParameter("localRadius");
    if (radius < 0)
        sender.source.refuse("localRadius", "must not be negative");
    if (!sender.shared.has_value())
        sender.shared.emplace<SwitchGroups>(sender);
    auto near = std::any_cast<SwitchGroups&>(sender.shared).around(sender, radius);
    if (near->size == 1)
        return {};
    return [near = std::move(near), hosts = sender.hosts.data(), own = sender.rank](std::int64_t,
                                                                                    Random& stream) {
        const int place = stream.below(near->size - 1);
        const int rank = near->rankAt(place);
        return hosts[rank < own ? rank : near->rankAt(place + 1)];
    };
}

/// SyntheticSource makes the bursts.
Pattern bursty(const Sender& sender)
{
    return uniform(sender);
}

Pattern allToAll(const Sender& sender)
{
    return [hosts = sender.hosts.data(), count = sender.count(), own = sender.rank](
               std::int64_t sequence, Random&) { return hosts[(own + 1 + sequence % (count - 1)) % count]; };
}

Pattern shift(const Sender& sender)
{
    const std::optional<std::int64_t> steps = parseInteger(sender.argument);
    if (!steps)
        sender.source.refuse("pattern", "needs a whole number after the colon, as in shift:1");
    if (*steps % sender.count() == 0)
        sender.source.refuse("pattern", "would have each of the " + std::to_string(sender.count()) +
                                            " hosts send to itself");
    return sender.always(
        static_cast<int>((sender.rank + *steps % sender.count() + sender.count()) % sender.count()));
}

COWSIM_PATTERN("uniform", uniform);
COWSIM_PATTERN("hotspot", hotspot);
COWSIM_PATTERN("bit-reversal", bitReversal);
COWSIM_PATTERN("transpose", transpose);
COWSIM_PATTERN("permutation", permutation);
COWSIM_PATTERN("local", local);
COWSIM_PATTERN("bursty", bursty);
COWSIM_PATTERN("all-to-all", allToAll);
COWSIM_PATTERN("shift:K", shift);

} // namespace
} // namespace cowsim
