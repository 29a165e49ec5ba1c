#pragma once

#include "cowsim/net/Packet.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cowsim {

/// The optional files with a row for each packet: its times, and a trace that replays the run.
class PacketLog {
public:
    /// Either name may be empty.
    PacketLog(std::string itsDeliveryFile, std::string itsTraceFile);

    void injected(const Packet& packet);
    void delivered(const Packet& packet, Cycles now);
    void write();

private:
    struct Injection {
        Cycles created;
        std::int64_t id;
        std::string traceRow;
    };

    struct Times {
        std::int64_t id;
        Cycles injected;
        Cycles delivered;
    };

    void writeTrace();
    void writeDeliveries();

    std::string deliveryFile;
    std::string traceFile;
    std::vector<Injection> injections;
    std::vector<Times> deliveries;
};

} // namespace cowsim
