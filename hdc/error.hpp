// The error for anything that the user can put right.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace hdxbar {

/// Bad input. The message names the file, line or key, what was found, and what would do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws an InputError with `complaint` unless `condition` holds.
inline void require(bool condition, std::string_view complaint) {
  if (!condition) throw InputError(std::string(complaint));
}

}  // namespace hdxbar
