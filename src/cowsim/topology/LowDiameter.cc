#include "cowsim/topology/LowDiameter.h"

#include "cowsim/kernel/Message.h"

#include <algorithm>

namespace cowsim::lowDiameter {
namespace {

/// The field of a prime power of elements. An element's digits to the prime are a polynomial's coefficients.
class GaloisField {
public:
    GaloisField(int prime, int order) : prime(prime), order(order), logarithms(order)
    {
        // x^n is tried as each polynomial of lower degree, until the powers of x give every element but 0.
        for (int reduced = 1; static_cast<int>(powers.size()) != order - 1 || next != 1; ++reduced)
            listPowers(reduced);
        for (int exponent = 0; exponent < order - 1; ++exponent)
            logarithms[powers[exponent]] = exponent;
    }

    int power(int exponent) const { return powers[exponent % (order - 1)]; }
    int times(int a, int b) const { return a == 0 || b == 0 ? 0 : power(logarithms[a] + logarithms[b]); }

    /// a + multiple * b
    int plus(int a, int b, int multiple = 1) const
    {
        int sum = 0;
        for (int place = 1; place < order; place *= prime)
            sum += (a / place + multiple * (b / place)) % prime * place;
        return sum;
    }

private:
    void listPowers(int reduced)
    {
        const int topPlace = order / prime;
        powers.clear();
        next = 1;
        do {
            powers.push_back(next);
            next = plus(next % topPlace * prime, reduced, next / topPlace);
        } while (next != 1 && static_cast<int>(powers.size()) < order);
    }

    int prime;
    int order;
    int next = 0;
    std::vector<int> powers;
    std::vector<int> logarithms;
};

/// 0 unless the number is a power of one prime.
int primeOf(int number)
{
    int prime = 2;
    while (number % prime != 0)
        ++prime;
    while (number % prime == 0)
        number /= prime;
    return number == 1 ? prime : 0;
}

/// The powers of the primitive element by which neighbours within a column of the first half differ.
std::vector<int> columnExponents(int q)
{
    std::vector<int> exponents;
    for (int even = 0; even < q - (q % 4 == 1 ? 1 : 0); even += 2)
        exponents.push_back(q % 4 == 3 && even > q / 2 - 1 ? even - 1 : even);
    return exponents;
}

} // namespace

Draft clos(const GeneratorRequest& request)
{
    const int leaves = request.inRange(0, "the number of leaves", 1, maxPorts);
    const int spines = request.inRange(1, "the number of spines", 1, maxPorts);
    const int hostsEach = request.inRange(2, "the number of hosts on a leaf", 1, maxPorts);
    request.requireRoomFor(std::int64_t{leaves} * spines);
    Draft draft;
    draft.wiring.switches.resize(request.withinLimit(leaves + spines));
    addHosts(draft.wiring, leaves, hostsEach, request.spec);
    const double width = std::max(leaves, spines);
    for (int leaf = 0; leaf < leaves; ++leaf) {
        for (int spine = 0; spine < spines; ++spine)
            draft.wiring.links.push_back({leaf, leaves + spine});
        draft.cells.push_back({(leaf + 0.5) * width / leaves - 0.5, std::max(1.0, width / 8)});
    }
    for (int spine = 0; spine < spines; ++spine)
        draft.cells.push_back({(spine + 0.5) * width / spines - 0.5, 0});
    return draft;
}

Draft dragonfly(const GeneratorRequest& request)
{
    const int hostsEach = request.inRange(0, "the number of hosts on a switch", 1, maxPorts);
    const int groupSize = request.inRange(1, "the number of switches in a group", 1, maxPorts);
    const int globalEach = request.inRange(2, "the number of global links on a switch", 1, maxPorts);
    const int globalOfGroup = groupSize * globalEach;
    const int groups = globalOfGroup + 1;
    const int count = request.withinLimit(std::int64_t{groups} * groupSize);
    request.requireRoomFor(std::int64_t{count} * (groupSize - 1 + globalEach) / 2);
    Draft draft;
    draft.wiring.switches.resize(count);
    addHosts(draft.wiring, count, hostsEach, request.spec);
    for (int node = 0; node < count; ++node) {
        const int group = node / groupSize;
        const int place = node % groupSize;
        for (int other = node + 1; other < (group + 1) * groupSize; ++other)
            draft.wiring.links.push_back({node, other});
        // Cable k of a group leads k + 1 groups on, where it is cable k counted from the end.
        for (int cable = place * globalEach; cable < (place + 1) * globalEach; ++cable)
            if (const int farGroup = group + cable + 1; farGroup < groups)
                draft.wiring.links.push_back({node, farGroup * groupSize + groupSize - 1 - place});
        draft.cells.push_back({static_cast<double>(group), static_cast<double>(place)});
    }
    return draft;
}

Draft hyperX(const GeneratorRequest& request)
{
    std::vector<int> sizes;
    int count = 1;
    std::int64_t neighbours = 0;
    for (std::size_t dimension = 0; dimension < request.numbers.size(); ++dimension) {
        sizes.push_back(request.inRange(dimension, "a size", 1, maxSwitches));
        count = request.withinLimit(std::int64_t{count} * sizes.back());
        neighbours += sizes.back() - 1;
    }
    request.requireRoomFor(count * neighbours / 2);
    Draft draft;
    draft.wiring.switches.resize(count);
    for (int node = 0; node < count; ++node) {
        int stride = 1;
        for (const int size : sizes) {
            for (int ahead = 1; node / stride % size + ahead < size; ++ahead)
                draft.wiring.links.push_back({node, node + ahead * stride});
            stride *= size;
        }
    }
    if (sizes.size() > 1)
        draft.cells = gridCells(sizes);
    return draft;
}

/// The graph of McKay, Miller and Siran: switch (0, x, y) is linked to (1, m, c) where y = mx + c.
Draft slimFly(const GeneratorRequest& request)
{
    constexpr int largest = 89;
    static_assert(2 * largest * largest <= maxSwitches);
    const int q = request.inRange(0, "Q", 3, largest);
    if (primeOf(q) == 0)
        request.refuse("Q must be a prime or a power of one, such as 5, 7, 8 or 9");
    const GaloisField field(primeOf(q), q);
    const std::vector<int> exponents = columnExponents(q);
    const int count = 2 * q * q;
    Draft draft;
    draft.wiring.switches.resize(count);
    for (int node = 0; node < count; ++node) {
        const int half = node / (q * q);
        const int x = node / q % q;
        const int y = node % q;
        for (const int exponent : exponents)
            if (const int other = field.plus(y, field.power(exponent + half)); other > y)
                draft.wiring.links.push_back({node, node - y + other});
        for (int column = 0; half == 1 && column < q; ++column)
            draft.wiring.links.push_back({column * q + field.plus(field.times(x, column), y), node});
        draft.cells.push_back({static_cast<double>(half * (q + 1) + x), static_cast<double>(y)});
    }
    return draft;
}

} // namespace cowsim::lowDiameter
