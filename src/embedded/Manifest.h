#pragma once

#include "cowsim/kernel/Time.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cowsim::embedded {

using Tokens = std::vector<std::string>;
using Attributes = std::vector<std::pair<std::string, std::string>>;

/// One resolved run; docs/manifest.md gives the format.
struct Manifest {
    struct Parameter {
        std::string type;
        std::string value;
        std::string origin;
    };

    struct ParameterRecord {
        std::string name;
        std::string text;
        Attributes attributes;
    };

    struct Statistic {
        std::string name;
        std::string signal;
        std::string recorder;
        Attributes attributes;
    };

    struct ScalarRule {
        bool recorded;
        std::string pattern;
    };

    struct Profile {
        std::string model;
        std::map<std::string, Parameter, std::less<>> parameters;
        std::vector<ParameterRecord> records;
        std::vector<Statistic> statistics;
        std::vector<ScalarRule> scalarRules;
        std::vector<ScalarRule> vectorRules;
    };

    struct Module {
        int parent;
        std::string name;
        int profile;
        int ports;
    };

    struct Link {
        int from;
        int fromPort;
        int to;
        int toPort;
        Picoseconds delay;
        double gbps = 0;
    };

    std::vector<Tokens> header;
    Picoseconds cycle = 1;
    std::optional<Picoseconds> timeLimit;
    Picoseconds warmupPeriod = 0;
    bool setsWarmupPeriod = false;
    std::uint64_t seedSet = 0;
    int scalarPrecision = 14;
    int vectorPrecision = 14;
    std::vector<Profile> profiles;
    std::vector<Module> modules;
    std::vector<Link> links;
};

Manifest readManifest(const std::string& file);

} // namespace cowsim::embedded
