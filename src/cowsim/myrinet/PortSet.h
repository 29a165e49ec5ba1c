#pragma once

#include <cstdint>
#include <memory>
#include <set>

namespace cowsim {

/// Some ports of a switch, in rising order. The first 64 are the bits of one word.
class PortSet {
public:
    bool empty() const { return low == 0 && !high; }

    bool contains(int port) const { return port < lowPorts ? (low >> port & 1U) != 0 : containsHigh(port); }

    void insert(int port)
    {
        if (port < lowPorts)
            low |= std::uint64_t{1} << port;
        else
            insertHigh(port);
    }

    /// `visit` must not add a port.
    template <class Visit> void forEach(Visit visit) const
    {
        for (std::uint64_t left = low; left != 0; left &= left - 1)
            visit(__builtin_ctzll(left));
        if (high)
            forEachHigh(visit);
    }

private:
    static constexpr int lowPorts = 64;

    struct Delete {
        [[gnu::cold, gnu::noinline]] void operator()(std::set<int>* ports) const { delete ports; }
    };

    [[gnu::cold, gnu::noinline]] bool containsHigh(int port) const { return high && high->count(port) > 0; }

    [[gnu::cold, gnu::noinline]] void insertHigh(int port)
    {
        if (!high)
            high.reset(new std::set<int>);
        high->insert(port);
    }

    template <class Visit> [[gnu::cold, gnu::noinline]] void forEachHigh(Visit visit) const
    {
        for (const int port : *high)
            visit(port);
    }

    std::uint64_t low = 0;
    std::unique_ptr<std::set<int>, Delete> high;
};

} // namespace cowsim
