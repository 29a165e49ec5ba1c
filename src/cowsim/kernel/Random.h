#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace cowsim {

/// The SplitMix64 finaliser: a bijection whose output bits all depend on every input bit.
constexpr std::uint64_t scramble(std::uint64_t bits)
{
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31U);
}

constexpr std::uint64_t goldenGamma = 0x9e3779b97f4a7c15ULL;

constexpr std::uint64_t mixKey(std::uint64_t key, std::uint64_t part)
{
    return scramble(scramble(key + goldenGamma) ^ part);
}

constexpr std::uint64_t mixKey(std::uint64_t key, std::string_view text)
{
    for (const char letter : text)
        key = mixKey(key, std::uint64_t{static_cast<unsigned char>(letter)});
    return key;
}

/// Maps random bits to 0..count-1, for counts under 2^32.
constexpr std::uint32_t reduceBelow(std::uint64_t bits, std::uint64_t count)
{
    return static_cast<std::uint32_t>(((bits >> 32U) * count) >> 32U);
}

/// A SplitMix64 stream. The standard distributions differ between libraries, so it has its own.
class Random {
public:
    explicit Random(std::uint64_t key = 0) : state(key) {}

    std::uint64_t bits() { return scramble(state += goldenGamma); }

    bool operator==(const Random& other) const { return state == other.state; }

    /// In [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

    /// In 0..count-1.
    int below(std::size_t count) { return static_cast<int>(reduceBelow(bits(), count)); }

    double exponential(double mean) { return -mean * std::log(1 - uniform()); }

    template <class T> void shuffle(std::vector<T>& items)
    {
        for (std::size_t left = items.size(); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    std::uint64_t state;
};

} // namespace cowsim
