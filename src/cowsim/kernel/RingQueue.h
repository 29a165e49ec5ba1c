#pragma once

#include <cstdint>
#include <vector>

namespace cowsim {

/// A first-in first-out queue for the hot path. Unlike std::deque it starts with no memory, and
/// allocates only to grow.
template <class T> class RingQueue {
public:
    bool empty() const { return first == end; }
    std::uint32_t size() const { return end - first; }
    T& front() { return items[first & mask]; }
    const T& front() const { return items[first & mask]; }
    T& back() { return items[(end - 1) & mask]; }
    void pop() { ++first; }

    void push(const T& item)
    {
        if (size() == mask + 1)
            grow();
        items[end++ & mask] = item;
    }

private:
    [[gnu::noinline]] void grow()
    {
        std::vector<T> larger(items.empty() ? 2 : 2 * items.size());
        const std::uint32_t count = size();
        for (std::uint32_t place = 0; place < count; ++place)
            larger[place] = items[(first + place) & mask];
        items.swap(larger);
        mask = static_cast<std::uint32_t>(items.size()) - 1;
        first = 0;
        end = count;
    }

    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::uint32_t mask = ~0U; ///< capacity - 1
    std::vector<T> items;
};

} // namespace cowsim
