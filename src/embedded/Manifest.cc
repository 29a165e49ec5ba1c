#include "embedded/Manifest.h"

#include "cowsim/io/TextFile.h"

#include <cstdlib>
#include <limits>

namespace cowsim::embedded {
namespace {

constexpr std::int64_t anyCount = std::numeric_limits<std::int64_t>::max();

class Reader {
public:
    explicit Reader(const std::string& file) : lines(file, "") {}

    Manifest read()
    {
        if (!nextRecord() || tokens != Tokens{"cowsim-manifest", "1"})
            lines.refuse("this is not a manifest of this version of cowsim");
        while (nextRecord())
            if (!tokens.empty())
                readRecord(tokens.front());
        if (manifest.modules.empty())
            lines.refuse("the manifest has no network");
        return std::move(manifest);
    }

private:
    bool nextRecord()
    {
        if (!lines.next(line))
            return false;
        tokens.clear();
        for (std::size_t at = line.find_first_not_of(' '); at != std::string::npos;
             at = line.find_first_not_of(' ', at)) {
            if (line[at] == '"')
                tokens.push_back(readQuoted(at));
            else {
                const std::size_t end = line.find(' ', at);
                tokens.push_back(line.substr(at, end - at));
                at = end;
            }
        }
        return true;
    }

    std::string readQuoted(std::size_t& at) const
    {
        std::string text;
        for (++at; at < line.size() && line[at] != '"'; ++at) {
            char letter = line[at];
            if (letter == '\\' && at + 1 < line.size()) {
                letter = line[++at];
                letter = letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : letter;
            }
            text.push_back(letter);
        }
        if (at++ == line.size())
            lines.refuse("a quote is not closed");
        return text;
    }

    const std::string& word(std::size_t place) const
    {
        if (place >= tokens.size())
            lines.refuse("the record is too short");
        return tokens[place];
    }

    std::int64_t integer(std::size_t place, std::int64_t least, std::int64_t most) const
    {
        const auto value = parseInteger(word(place));
        if (!value || *value < least || *value > most)
            lines.refuse("'" + word(place) + "' is out of range");
        return *value;
    }

    int index(std::size_t place, std::size_t count, int least = 0) const
    {
        return static_cast<int>(integer(place, least, static_cast<std::int64_t>(count) - 1));
    }

    Attributes attributesFrom(std::size_t place) const
    {
        Attributes attributes;
        for (; place < tokens.size(); place += 2)
            attributes.emplace_back(word(place), word(place + 1));
        return attributes;
    }

    Manifest::Profile& profile()
    {
        if (manifest.profiles.empty())
            lines.refuse("the record comes before any profile");
        return manifest.profiles.back();
    }

    void readRecord(const std::string& kind)
    {
        if (kind == "module")
            readModule();
        else if (kind == "link")
            readLink();
        else if (kind == "header")
            manifest.header.emplace_back(tokens.begin() + 1, tokens.end());
        else if (kind == "option")
            readOption(word(1));
        else if (kind == "profile")
            manifest.profiles.emplace_back().model = word(1);
        else if (kind == "par")
            profile().parameters[word(1)] = {word(2), word(3), word(4)};
        else if (kind == "record")
            profile().records.push_back({word(1), word(2), attributesFrom(3)});
        else if (kind == "statistic")
            profile().statistics.push_back({word(1), word(2), word(3), attributesFrom(4)});
        else if (kind == "scalars" || kind == "vectors")
            (kind == "scalars" ? profile().scalarRules : profile().vectorRules)
                .push_back({word(1) == "on", tokens.size() > 2 ? word(2) : "*"});
        else
            lines.refuse("unknown record '" + kind + "'");
    }

    void readModule()
    {
        constexpr std::size_t mostPorts = std::numeric_limits<std::int16_t>::max();
        const int parent = index(1, manifest.modules.size(), manifest.modules.empty() ? -1 : 0);
        manifest.modules.push_back(
            {parent, word(2), index(3, manifest.profiles.size()), index(4, mostPorts)});
    }

    void readLink()
    {
        const int from = index(1, manifest.modules.size());
        const int to = index(3, manifest.modules.size());
        manifest.links.push_back({from, index(2, manifest.modules[from].ports), to,
                                  index(4, manifest.modules[to].ports), integer(5, 0, anyCount / 4),
                                  tokens.size() > 6 ? std::strtod(word(6).c_str(), nullptr) : 0});
    }

    void readOption(const std::string& name)
    {
        if (name == "cycle")
            manifest.cycle = integer(2, 1, anyCount / 4);
        else if (name == "sim-time-limit")
            manifest.timeLimit = integer(2, 0, anyCount);
        else if (name == "warmup-period") {
            manifest.warmupPeriod = integer(2, 0, anyCount / 4);
            manifest.setsWarmupPeriod = true;
        } else if (name == "seed-set")
            manifest.seedSet = integer(2, 0, anyCount);
        else if (name == "output-scalar-precision")
            manifest.scalarPrecision = static_cast<int>(integer(2, 0, 30));
        else if (name == "output-vector-precision")
            manifest.vectorPrecision = static_cast<int>(integer(2, 0, 30));
        else
            lines.refuse("unknown option '" + name + "'");
    }

    LineReader lines;
    std::string line;
    Tokens tokens;
    Manifest manifest;
};

} // namespace

Manifest readManifest(const std::string& file)
{
    return Reader(file).read();
}

} // namespace cowsim::embedded
