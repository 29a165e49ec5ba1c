#include "cowsim/topology/WiringReader.h"

#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/Message.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

namespace cowsim {
namespace {

constexpr int mostCycles = 1000000000;

class RecordReader {
public:
    explicit RecordReader(LineReader& reader) : reader(reader) { words.imbue(std::locale::classic()); }

    Topology read()
    {
        for (std::string line; reader.next(line);) {
            words.clear();
            words.str(line);
            const std::string record = lowerCase(nextWord());
            if (record == "switch")
                readNode(wiring.switches, false, maxSwitches);
            else if (record == "host")
                readNode(wiring.hosts, true, maxHosts);
            else if (record == "link")
                readLink();
            else if (!record.empty())
                reader.refuse("expected switch, host or link, not \"" + record + "\"");
        }
        if (nodes.empty())
            reader.refuse("the file declares no switches and no hosts");
        return std::move(wiring);
    }

private:
    struct Declared {
        bool isHost = false;
        int number = 0;
        int ports = maxPorts;
        int plugs = 0;
        std::string name;
        std::unordered_set<int> takenPorts;
    };

    struct End {
        const Declared* node;
        int port;
    };

    /// Empty at the end of the line and at a comment.
    std::string nextWord()
    {
        std::string word;
        words >> word;
        return word.rfind('#', 0) == 0 ? "" : word;
    }

    /// Reads `key=value`, where the value may be in quotes. False at the end of the line.
    bool nextOption(std::string& key, std::string& value)
    {
        if (!(words >> std::ws) || words.eof() || words.peek() == '#')
            return false;
        std::getline(words, key, '=');
        if (!(words >> std::quoted(value)))
            reader.refuse("expected key=value, with any quote closed, at \"" + key + "\"");
        key = lowerCase(trim(key));
        return true;
    }

    int wholeNumber(const std::string& text, const std::string& meaning, int least, int most) const
    {
        const auto number = parseInteger(text);
        if (!number || *number < least || *number > most)
            reader.refuse(meaning + " must be a whole number from " + std::to_string(least) + " to " +
                          std::to_string(most) + ", not \"" + text + "\"");
        return static_cast<int>(*number);
    }

    double positive(const std::string& text, const std::string& meaning, int largestPowerOfTen) const
    {
        std::istringstream digits(text);
        digits.imbue(std::locale::classic());
        double number = 0;
        if (!(digits >> number) || !digits.eof() || number <= 0 || number > std::pow(10, largestPowerOfTen))
            reader.refuse(meaning + " must be a number above 0 and up to 1e" +
                          std::to_string(largestPowerOfTen) + ", not \"" + text + "\"");
        return number;
    }

    void readNode(std::vector<Topology::Node>& table, bool isHost, std::size_t limit)
    {
        const std::string id = nextWord();
        if (id.empty() || id.find_first_of(":=\"") != std::string::npos)
            reader.refuse("expected an identifier without any of : = \"");
        if (table.size() == limit)
            reader.refuse("more than the limit of " + std::to_string(limit) +
                          (isHost ? " hosts" : " switches"));
        const auto [entry, isNew] = nodes.try_emplace(id);
        if (!isNew)
            reader.refuse(id + " is declared twice");
        Declared& declared = entry->second;
        declared.isHost = isHost;
        declared.number = static_cast<int>(table.size());
        Topology::Node& node = table.emplace_back();
        node.name = id;
        for (std::string key, value; nextOption(key, value);) {
            if (key == "ports")
                declared.ports = node.ports = wholeNumber(value, key, 0, maxPorts);
            else if (key == "name")
                node.name = value;
            else
                reader.refuse("expected ports= or name=, not \"" + key + "\"");
        }
        declared.name = node.name.empty() ? id : node.name;
    }

    End readEnd()
    {
        const std::string word = nextWord();
        const std::size_t colon = word.find(':');
        const auto entry = nodes.find(word.substr(0, colon));
        if (entry == nodes.end())
            reader.refuse(word.empty() ? "a link needs two ends"
                                       : "no switch or host " + word.substr(0, colon) + " is declared above");
        Declared& node = entry->second;
        if (++node.plugs > node.ports)
            reader.refuse(node.name + " has more cables than its " + std::to_string(node.ports) + " ports");
        if (colon == std::string::npos)
            return {&node, Topology::Link::anyPort};
        const int port = wholeNumber(word.substr(colon + 1), "a port of " + node.name, 0, node.ports - 1);
        if (!node.takenPorts.insert(port).second)
            reader.refuse("port " + std::to_string(port) + " of " + node.name + " has two cables");
        return {&node, port};
    }

    void readLink()
    {
        End a = readEnd();
        End b = readEnd();
        if (b.node->isHost)
            std::swap(a, b);
        if (b.node->isHost)
            reader.refuse("a link between two hosts; one end must be a switch");
        if (a.node == b.node)
            reader.refuse(a.node->name + " is linked to itself");
        std::vector<Topology::Link>& table = a.node->isHost ? wiring.hostLinks : wiring.links;
        if (table.size() == maxLinks)
            reader.refuse("more than the limit of " + std::to_string(maxLinks) + " links");
        Topology::Link link{a.node->number, b.node->number, a.port, b.port};
        for (std::string key, value; nextOption(key, value);) {
            if (key == "metres" || key == "meters")
                link.metres = positive(value, "metres", 8);
            else if (key == "cycles")
                link.cycles = wholeNumber(value, key, 1, mostCycles);
            else if (key == "nanoseconds")
                link.nanoseconds = positive(value, key, 9);
            else if (key == "gbps")
                link.gbps = positive(value, key, 6);
            else if (key == "rate")
                link.rate = value;
            else
                reader.refuse("expected metres=, cycles=, nanoseconds=, gbps= or rate=, not \"" + key + "\"");
        }
        const auto isPlain = [](unsigned char letter) { return std::isalnum(letter) != 0; };
        if (!link.rate.empty() &&
            (link.gbps == 0 || !std::all_of(link.rate.begin(), link.rate.end(), isPlain)))
            reader.refuse(
                "rate= is a name of letters and digits for the gbps= beside it, as in gbps=200 rate=4xHDR");
        table.push_back(std::move(link));
    }

    LineReader& reader;
    std::istringstream words;
    std::unordered_map<std::string, Declared> nodes;
    Topology wiring;
};

} // namespace

Topology readWiringRecords(LineReader& reader)
{
    return RecordReader(reader).read();
}

} // namespace cowsim
