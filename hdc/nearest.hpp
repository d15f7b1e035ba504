// Guesses which name a user meant.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace hdxbar {

/// A name as it is compared: letter case, and '_' for '-', make no difference.
std::string folded(std::string_view name);

/// The candidate that is most likely to be what was meant by `typed`.
std::string nearest(std::string_view typed, std::span<const std::string> candidates);

}  // namespace hdxbar
