#include "workloads/records.hpp"

#include <fmt/format.h>

#include "hdc/error.hpp"
#include "workloads/text.hpp"

namespace hdxbar {

std::string Records::describe(std::size_t column) const {
  if (holds_recordings()) return fmt::format("channel {}", column + 1);
  if (names.empty() || names[column].empty()) return fmt::format("feature {}", column + 1);
  return "feature " + shown(names[column]);
}

void check_shape(std::size_t rows, std::size_t features, std::string_view source) {
  if (rows == 0) throw InputError(fmt::format("{} has no samples", source));
  if (features == 0) {
    throw InputError(
        fmt::format("{} has no features beside its label; if its columns were not told apart, set "
                    "data.separator",
                    source));
  }
  if (features > most_features) {
    throw InputError(
        fmt::format("{} has {} features; the limit is {}", source, features, most_features));
  }
  if (rows > most_samples) {
    throw InputError(fmt::format("{} has {} samples; the limit is {}", source, rows, most_samples));
  }
  if (rows > most_values / features) {
    throw InputError(fmt::format("{} has {} samples of {} features; the limit is {} values in all",
                                 source, rows, features, most_values));
  }
}

}  // namespace hdxbar
