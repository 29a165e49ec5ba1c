#include "cowsim/apps/ranks/CallFile.h"

#include "cowsim/apps/collectives/Algorithm.h"
#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/InputError.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

namespace cowsim::ranks {
namespace {

constexpr std::int64_t readAhead = 2048;
constexpr std::size_t longestCall = std::size_t{64} << 20U;
constexpr std::int64_t largestInt = std::numeric_limits<std::int32_t>::max();
constexpr std::string_view blanks = " \t\r";

} // namespace

CallFile::CallFile(std::string file)
    : name(std::move(file)), stream(name, std::ios::binary), collectiveNames(collectives::collectiveNames())
{
    if (!stream || !std::filesystem::is_regular_file(name))
        throw InputError(name, "cannot be read");
    index();
}

void CallFile::refuse(const std::string& cause) const
{
    throw InputError(name, line, cause);
}

std::int64_t CallFile::number(const Words& words, std::size_t place, const char* what, std::int64_t least,
                              std::int64_t most) const
{
    const auto value = place < words.size() ? parseInteger(words[place]) : std::nullopt;
    if (!value || *value < least || *value > most)
        refuse(std::string(what) + " must be a whole number from " + std::to_string(least) + " to " +
               std::to_string(most));
    return *value;
}

int CallFile::groupAt(const Words& words, std::size_t place) const
{
    return static_cast<int>(
        number(words, place, "the group", 0, static_cast<std::int64_t>(groups.size()) - 1));
}

void CallFile::index()
{
    Cursor all;
    all.end = static_cast<std::int64_t>(std::filesystem::file_size(name));
    const auto position = [&] {
        return all.offset - static_cast<std::int64_t>(all.buffer.size() - all.used);
    };
    line = 1;
    Words words = splitWords(nextLine(all).value_or(""), blanks);
    if (words.size() != 3 || words[0] != "cowsim-calls" || words[1] != "1")
        refuse("this is not a workload of cowsim's own; cowsim app WORKLOAD --save FILE writes one");
    rankCount = static_cast<int>(number(words, 2, "the number of ranks", 1, mostRanks));
    Call call;
    while (const auto text = nextLine(all)) {
        ++line;
        words = splitWords(withoutComment(*text), blanks);
        const int next = static_cast<int>(cursors.size());
        if (words.empty())
            continue;
        if (words[0] == "end") {
            if (next < rankCount)
                refuse("rank " + std::to_string(next) + " is missing");
            while (const auto rest = nextLine(all))
                if (!trim(withoutComment(*rest)).empty())
                    refuse("the file goes on after its end");
            return;
        }
        if (words[0] == "group")
            defineGroup(words);
        else if (words[0] == "rank" && next < rankCount) {
            number(words, 1, "the next rank", next, next);
            cursors.push_back({position(), position(), {}, 0});
        } else if (next == 0 || words[0] == "rank")
            refuse(next == 0 ? "expected 'rank 0'" : "there are more ranks than the first line says");
        else {
            parse(words, next - 1, call);
            cursors.back().end = position();
        }
    }
    refuse("the file is cut off: its last line must be 'end'");
}

void CallFile::defineGroup(const Words& words)
{
    const auto next = static_cast<std::int64_t>(groups.size());
    number(words, 1, "the next group", next, next);
    std::vector<int> members;
    for (std::size_t place = 2; place < std::max<std::size_t>(words.size(), 3); ++place)
        members.push_back(static_cast<int>(number(words, place, "a member", 0, rankCount - 1)));
    if (groups.emplace_back(std::move(members)).repeatsARank())
        refuse("this group has a rank twice");
}

std::optional<std::string_view> CallFile::nextLine(Cursor& cursor)
{
    std::size_t end = cursor.buffer.find('\n', cursor.used);
    while (end == std::string::npos && cursor.offset < cursor.end) {
        cursor.buffer.erase(0, cursor.used);
        cursor.used = 0;
        const std::size_t kept = cursor.buffer.size();
        if (kept > longestCall)
            refuse("a line is longer than the limit of 64 MiB");
        const std::int64_t more = std::min(readAhead, cursor.end - cursor.offset);
        cursor.buffer.resize(kept + more);
        if (!stream.seekg(cursor.offset).read(&cursor.buffer[kept], more))
            throw InputError(name, "changed during the run");
        cursor.offset += more;
        end = cursor.buffer.find('\n', kept);
    }
    if (cursor.used >= cursor.buffer.size())
        return std::nullopt;
    end = std::min(end, cursor.buffer.size());
    const std::string_view text = std::string_view(cursor.buffer).substr(cursor.used, end - cursor.used);
    cursor.used = std::min(end + 1, cursor.buffer.size());
    return text;
}

bool CallFile::next(int rank, Call& call)
{
    while (const auto text = nextLine(cursors[rank])) {
        const Words words = splitWords(withoutComment(*text), blanks);
        if (!words.empty() && words[0] != "group") {
            parse(words, rank, call);
            return true;
        }
    }
    return false;
}

void CallFile::parse(const Words& words, int rank, Call& call) const
{
    const auto requestAt = [&](std::size_t place) {
        return static_cast<std::uint32_t>(number(words, place, "the request", 1, largestInt));
    };
    std::size_t length = 2;
    call.request = 0;
    if (words[0] == "compute") {
        call.kind = Call::Kind::Compute;
        call.amount = number(words, 1, "the picoseconds", 0, longestComputation);
    } else if (words[0] == "wait") {
        call.kind = Call::Kind::Wait;
        call.request = requestAt(1);
    } else if (words[0] == "send" || words[0] == "recv") {
        const bool sends = words[0] == "send";
        call.kind = sends ? Call::Kind::Send : Call::Kind::Receive;
        call.peer = static_cast<int>(number(words, 1, "the peer", sends ? 0 : anySource, rankCount - 1));
        call.tag = static_cast<int>(number(words, 2, "the tag", sends ? 0 : anyTag, largestInt));
        call.group = groupAt(words, 3);
        length = 4;
        call.amount = sends ? number(words, length++, "the bytes", 0, mostBytes) : 0;
        if (words.size() > length)
            call.request = requestAt(length++);
    } else {
        parseCollective(words, rank, call);
        return;
    }
    if (words.size() > length)
        refuse("this call has too many numbers");
}

void CallFile::parseCollective(const Words& words, int rank, Call& call) const
{
    if (!std::binary_search(collectiveNames.begin(), collectiveNames.end(), words[0]))
        refuse("there is no call '" + std::string(words[0].substr(0, 40)) + "'");
    call.kind = Call::Kind::Collective;
    call.collective = words[0];
    call.amount = number(words, 1, "the bytes", 0, mostBytes);
    call.group = groupAt(words, 3);
    const int size = groups[call.group].size(rankCount);
    call.peer = static_cast<int>(number(words, 2, "the root", 0, size - 1));
    if (!groups[call.group].placeOf(rank))
        refuse("rank " + std::to_string(rank) + " is not in this group");
    call.blocks.clear();
    if (words.size() == 4)
        return;
    const std::string& which = call.collective;
    if (which.back() != 'v' && which != "allgather" && which != "reduce-scatter")
        refuse(which + " takes no sizes of blocks");
    if (words.size() != 4 + static_cast<std::size_t>(size))
        refuse("give the size of one block for each of the " + std::to_string(size) + " ranks, or of none");
    for (std::size_t place = 4; place < words.size(); ++place)
        call.blocks.push_back(number(words, place, "a block's bytes", 0, mostBytes));
    if (std::accumulate(call.blocks.begin(), call.blocks.end(), std::int64_t{0}) != call.amount)
        refuse("the blocks do not add up to the bytes");
}

} // namespace cowsim::ranks
