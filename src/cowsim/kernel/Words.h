#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cowsim {

std::string_view trim(std::string_view text);
std::string lowerCase(std::string_view text);
/// The words between runs of the separators.
std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators = " \t");
std::optional<std::int64_t> parseInteger(std::string_view text);

} // namespace cowsim
