#pragma once

#include "cowsim/apps/ranks/Calls.h"

#include <fstream>
#include <string_view>

namespace cowsim::ranks {

/// A file of calls, whose format is in docs/workloads.md. It is checked whole when opened, and then each
/// rank reads on from its own place, a little at a time.
class CallFile : public CallSource {
public:
    explicit CallFile(std::string file);

    int ranks() const override { return rankCount; }
    bool next(int rank, Call& call) override;

private:
    struct Cursor {
        std::int64_t offset = 0; ///< of what follows the buffer
        std::int64_t end = 0;
        std::string buffer;
        std::size_t used = 0;
    };
    using Words = std::vector<std::string_view>;

    void index();
    void defineGroup(const Words& words);
    std::optional<std::string_view> nextLine(Cursor& cursor);
    void parse(const Words& words, int rank, Call& call) const;
    void parseCollective(const Words& words, int rank, Call& call) const;
    std::int64_t number(const Words& words, std::size_t place, const char* what, std::int64_t least,
                        std::int64_t most) const;
    int groupAt(const Words& words, std::size_t place) const;
    [[noreturn]] void refuse(const std::string& cause) const;

    std::string name;
    std::ifstream stream;
    long line = 0;
    int rankCount = 0;
    std::vector<std::string> collectiveNames;
    std::vector<Cursor> cursors;
};

} // namespace cowsim::ranks
