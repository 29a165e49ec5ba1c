#pragma once

#include "cowsim/kernel/Random.h"

#include <omnetpp.h>

namespace cowsim::opp {

/// One of our random streams, for OMNeT++'s distributions to draw from.
class StreamRng final : public omnetpp::cRNG {
public:
    explicit StreamRng(Random& itsStream) : stream(itsStream) {}

    void initialize(int /*seedSet*/, int /*rngId*/, int /*numRngs*/, int /*parsimProcId*/,
                    int /*parsimNumPartitions*/, omnetpp::cConfiguration* /*cfg*/) override
    {
    }
    void selfTest() override {}

    std::uint32_t intRand() override { return static_cast<std::uint32_t>(stream.bits() >> 32U); }
    std::uint32_t intRandMax() override { return UINT32_MAX; }
    std::uint32_t intRand(std::uint32_t count) override { return reduceBelow(stream.bits(), count); }
    double doubleRand() override { return stream.uniform(); }
    double doubleRandNonz() override { return (intRand() + 0.5) * 0x1p-32; }
    double doubleRandIncl1() override { return intRand() / static_cast<double>(UINT32_MAX); }

private:
    Random& stream;
};

} // namespace cowsim::opp
