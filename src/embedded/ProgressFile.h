#pragma once

#include <chrono>
#include <fstream>
#include <string>
#include <utility>

namespace cowsim::embedded {

/// One line that says how far a run is, for another process to show. An empty path writes nothing.
class ProgressFile {
public:
    explicit ProgressFile(std::string itsPath = "") : path(std::move(itsPath)) {}

    bool isDue() const { return !path.empty() && Clock::now() - written >= std::chrono::milliseconds(200); }

    void write(const std::string& line)
    {
        written = Clock::now();
        if (!path.empty())
            std::ofstream(path) << line << '\n';
    }

private:
    using Clock = std::chrono::steady_clock;

    std::string path;
    Clock::time_point written;
};

} // namespace cowsim::embedded
