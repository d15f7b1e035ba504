// Enumerations and the names that settings and files give them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "hdc/error.hpp"

namespace hdxbar {

/// `names` follow the order of the enumeration.
template <class Enum, std::size_t count>
constexpr std::string_view name_of(Enum value, const std::array<const char*, count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

/// Throws an InputError if there is no such name.
template <class Enum, std::size_t count>
Enum value_named(std::string_view name, const std::array<const char*, count>& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  std::string known;
  for (const char* other : names) known.append(known.empty() ? "" : ", ").append(other);
  throw InputError(std::string("'").append(name).append("' is not one of ").append(known));
}

}  // namespace hdxbar
