// Holds a copy of a named set to the shape in which it was published.
#pragma once

#include <cstddef>
#include <string_view>

#include "workloads/records.hpp"

namespace hdxbar {

/// As published; 0 stands for any number.
struct SetShape {
  std::size_t train = 0;
  std::size_t test = 0;
  std::size_t features = 0;
  std::size_t classes = 0;
};

/// Throws an InputError that says how the contents differ, since a result on them would be
/// reported under the name of a set that they are not.
void check_published_shape(const Contents& contents, const SetShape& shape, std::string_view name);

}  // namespace hdxbar
