#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace cowsim::ranks {

using Handle = std::uint32_t;
constexpr Handle noHandle = ~Handle{0};

/// Objects known by a small number, and recycled. They never move.
template <class T> class Slab {
public:
    Handle add(const T& item)
    {
        Handle handle = count;
        if (spare.empty()) {
            if (count++ % chunkSize == 0)
                chunks.push_back(std::make_unique<T[]>(chunkSize));
        } else {
            handle = spare.back();
            spare.pop_back();
        }
        (*this)[handle] = item;
        return handle;
    }

    void remove(Handle handle) { spare.push_back(handle); }
    T& operator[](Handle handle) const { return chunks[handle / chunkSize][handle % chunkSize]; }

private:
    static constexpr Handle chunkSize = 1024;

    std::vector<std::unique_ptr<T[]>> chunks;
    std::vector<Handle> spare;
    Handle count = 0;
};

} // namespace cowsim::ranks
