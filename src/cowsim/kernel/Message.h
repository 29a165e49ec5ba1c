#pragma once

#include <cstdint>
#include <string>

namespace cowsim {

/// What a message may point to. The model owns it, usually through a Pool; kernels never copy or free it.
class Payload {
public:
    virtual ~Payload() = default;

    /// One line for inspectors and logs.
    virtual std::string describe() const = 0;
};

/// What travels over a link, or from a component to itself as a timer. The meaning is the model's own.
struct Message {
    std::int16_t kind = 0;
    std::int32_t value = 0;
    Payload* payload = nullptr;
};

/// The most ports on one switch or host.
constexpr int maxPorts = 4096;

/// The port on which a component's own timers arrive.
constexpr int timerPort = -1;

} // namespace cowsim
