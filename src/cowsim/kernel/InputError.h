#pragma once

#include <stdexcept>
#include <string>

namespace cowsim {

/// A fault in what the user supplied. Ends the embedded kernel with status 2.
class InputError : public std::runtime_error {
public:
    /// `where` is "file:line", a file name, or empty.
    InputError(const std::string& where, const std::string& cause)
        : std::runtime_error(where.empty() ? cause : where + ": " + cause)
    {
    }

    InputError(const std::string& file, long line, const std::string& cause)
        : InputError(file + ":" + std::to_string(line), cause)
    {
    }
};

} // namespace cowsim
