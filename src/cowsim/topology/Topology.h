#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <variant>
#include <vector>

namespace cowsim {

constexpr int maxSwitches = 16384;
constexpr int maxHosts = 131072;
constexpr int maxLinks = 1 << 21;

/// The switches, hosts and cables of a network, before any module exists.
struct Topology {
    struct Node {
        std::string name; ///< empty where the number says it all
        int ports = 0;
        int x = 0; ///< canvas units
        int y = 0;
    };

    struct Link {
        static constexpr int anyPort = -1; ///< only while the wiring is being built

        int a = 0;
        int b = 0;
        int aPort = anyPort;
        int bPort = anyPort;
        double metres = 0;      ///< 0 where not given
        int cycles = 0;         ///< 0 where not given
        double nanoseconds = 0; ///< the delay, before `cycles` and `metres`; 0 where not given
        double gbps = 0;        ///< the data rate; 0 where not given
        std::string rate{};     ///< the rate's name, such as 4xHDR, or empty
    };

    std::vector<Node> switches;
    std::vector<Node> hosts;
    std::vector<Link> links;     ///< between switches
    std::vector<Link> hostLinks; ///< from host `a` to switch `b`
};

/// Whether the text starts like "torus:", and so is not a path.
bool isGeneratorSpec(const std::string& text);

/// From a generator, a numeric edge list or a wiring file. Throws InputError.
/// `hostsPerSwitch` applies where the topology has no hosts of its own.
Topology loadTopology(const std::string& specOrPath, int hostsPerSwitch);

/// The tables of docs/manifest.md. An unknown table, row or column is an InputError.
int wiringCount(const Topology& wiring, const std::string& table);
std::variant<std::int64_t, double> wiringField(const Topology& wiring, const std::string& table, int row,
                                               const std::string& column);
void writeWiringJson(const Topology& wiring, std::ostream& out);

} // namespace cowsim
