#include "cowsim/stats/Settling.h"

#include <cmath>

namespace cowsim {
namespace {

constexpr std::size_t mostStretches = 128;
constexpr std::size_t fewestStretches = 16;
/// A change of the mean by less than this share is no reason to wait.
constexpr double slightChange = 0.02;

} // namespace

void Settling::endStretch(Cycles now)
{
    stretches.push_back({static_cast<double>(openSum) / static_cast<double>(openCount), now});
    openSum = 0;
    openCount = 0;
    if (stretches.size() < mostStretches)
        return;
    for (std::size_t pair = 0; pair < mostStretches / 2; ++pair)
        stretches[pair] = {meanOf(2 * pair, 2 * pair + 2), stretches[2 * pair + 1].end};
    stretches.resize(mostStretches / 2);
    messagesPerStretch *= 2;
}

double Settling::meanOf(std::size_t first, std::size_t end) const
{
    double sum = 0;
    for (std::size_t place = first; place < end; ++place)
        sum += stretches[place].mean;
    return sum / static_cast<double>(end - first);
}

double Settling::varianceOf(std::size_t first) const
{
    const double mean = meanOf(first, stretches.size());
    double squares = 0;
    for (std::size_t place = first; place < stretches.size(); ++place)
        squares += std::pow(stretches[place].mean - mean, 2);
    return squares / static_cast<double>(stretches.size() - first);
}

/// The last quarter always stays, since a few stretches can agree by chance.
std::size_t Settling::bestCut() const
{
    const auto error = [this](std::size_t cut) {
        return varianceOf(cut) / static_cast<double>(stretches.size() - cut);
    };
    std::size_t best = 0;
    for (std::size_t cut = 1; cut <= stretches.size() * 3 / 4; ++cut)
        if (error(cut) < error(best))
            best = cut;
    return best;
}

bool Settling::hasSettled() const
{
    const std::size_t count = stretches.size();
    if (count < fewestStretches || bestCut() <= count / 2)
        return true;
    const double lastQuarter = meanOf(count * 3 / 4, count);
    return std::abs(lastQuarter - meanOf(count / 2, count * 3 / 4)) <= slightChange * lastQuarter;
}

Cycles Settling::lowUntil(Cycles start) const
{
    if (stretches.size() < fewestStretches)
        return start;
    const std::size_t cut = bestCut();
    // The first stretch that is mostly measured.
    std::size_t first = 0;
    for (Cycles begin = 0; first < cut && stretches[first].end - start < start - begin; ++first)
        begin = stretches[first].end;
    if (first == cut)
        return start;
    const double later = meanOf(cut, stretches.size());
    const double shortfall = later - meanOf(first, cut);
    const bool clear = shortfall > 2 * std::sqrt(varianceOf(cut)) && shortfall > 5 * slightChange * later;
    return clear ? stretches[cut - 1].end : start;
}

} // namespace cowsim
