// The error for anything that the user can put right.
#pragma once

#include <stdexcept>

namespace hdxbar {

/// Bad input. The message names the file, line or key, what was found, and what would do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hdxbar
