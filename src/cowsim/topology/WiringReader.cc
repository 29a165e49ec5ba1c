#include "cowsim/topology/WiringReader.h"

#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/InputError.h"
#include "cowsim/topology/Generators.h"

#include <filesystem>
#include <map>
#include <set>

namespace cowsim {
namespace {

/// Pairs of switch numbers. Anything that needs a guess or a warning is left to the converter.
class EdgeList {
public:
    explicit EdgeList(const std::string& path) : path(path) {}

    void add(const std::vector<std::string_view>& words, long line)
    {
        const auto a = words.size() == 2 ? parseInteger(words[0]) : std::nullopt;
        const auto b = words.size() == 2 ? parseInteger(words[1]) : std::nullopt;
        if (!a || !b || *a < 0 || *b < 0)
            refuse(line, "expected two switch numbers: an ini names an edge list or a wiring file");
        if (*a == *b)
            refuse(line, "switch " + std::to_string(*a) + " is linked to itself");
        numbers[*a] = numbers[*b] = 0;
        arcs.push_back({*a, *b, line});
        ++timesListed[{*a, *b}];
        if (numbers.size() > maxSwitches || arcs.size() > maxLinks)
            throw InputError(path, line,
                             "more than the limit of " + std::to_string(maxSwitches) + " switches or " +
                                 std::to_string(maxLinks) + " links");
    }

    Topology wiring()
    {
        if (arcs.empty())
            throw InputError(path, 1, "the file lists no links");
        if (startsWithCounts())
            refuse(arcs.front().line, "this row may be a link, or the numbers of switches and links below "
                                      "it; delete it, or move it down");
        Topology result;
        for (auto& [written, number] : numbers) {
            number = static_cast<int>(result.switches.size());
            result.switches.push_back({written == number ? "" : std::to_string(written)});
        }
        const bool bothWays = listsBothWays();
        for (const Arc& arc : arcs)
            if (!bothWays || arc.from < arc.to)
                result.links.push_back({numbers[arc.from], numbers[arc.to]});
        return result;
    }

private:
    struct Arc {
        std::int64_t from;
        std::int64_t to;
        long line;
    };

    bool startsWithCounts() const
    {
        std::set<std::int64_t> below;
        for (auto arc = arcs.begin() + 1; arc != arcs.end(); ++arc)
            below.insert({arc->from, arc->to});
        const auto rows = static_cast<std::int64_t>(arcs.size()) - 1;
        return rows > 0 && arcs.front().from == static_cast<std::int64_t>(below.size()) &&
               arcs.front().to == rows;
    }

    bool listsBothWays()
    {
        const Arc* returned = nullptr;
        bool symmetric = true;
        for (const Arc& arc : arcs) {
            const int back = timesListed[{arc.to, arc.from}];
            symmetric = symmetric && back == timesListed[{arc.from, arc.to}];
            returned = back > 0 ? &arc : returned;
        }
        if (returned != nullptr && !symmetric)
            refuse(returned->line, "this link is listed in both directions and others are not, so it may be "
                                   "one cable or two; list parallel cables in the same direction");
        return symmetric;
    }

    [[noreturn]] void refuse(long line, const std::string& cause) const
    {
        throw InputError(path, line,
                         cause + ". To convert the file: cowsim topology export " + path + " network.wiring");
    }

    const std::string& path;
    std::vector<Arc> arcs;
    std::map<std::int64_t, int> numbers;
    std::map<std::pair<std::int64_t, std::int64_t>, int> timesListed;
};

} // namespace

Topology readWiring(const std::string& path)
{
    std::error_code reportedOnOpening;
    if (!std::filesystem::exists(path, reportedOnOpening) && !reportedOnOpening)
        throw InputError(path, "no such file, and not a generator (" + generatorForms() + ")");
    LineReader reader(path, "");
    EdgeList edges(path);
    bool first = true;
    for (std::string line; reader.next(line);) {
        const auto words = splitWords(withoutComment(line), " \t,;");
        if (words.empty())
            continue;
        if (first && lowerCase(words[0]) == "cowsim-wiring") {
            if (words.size() != 2 || words[1] != "1")
                reader.refuse("this release reads only \"cowsim-wiring 1\"");
            return readWiringRecords(reader);
        }
        first = false;
        edges.add(words, reader.lineNumber());
    }
    return edges.wiring();
}

} // namespace cowsim
