#include "workloads/table/grid.hpp"

#include <fmt/format.h>

#include "workloads/text.hpp"

namespace hdxbar {

std::string place_of(std::string_view source, const std::vector<std::size_t>& lines,
                     std::size_t row) {
  return lines.empty() ? fmt::format("{}, row {}", source, row + 1)
                       : fmt::format("{}, line {}", source, lines[row]);
}

std::string Grid::describe(std::size_t column) const {
  if (names.empty() || names[column].empty()) return fmt::format("column {}", column + 1);
  return fmt::format("column {} ({})", column + 1, shown(names[column]));
}

std::vector<std::size_t> Grid::named(std::string_view name) const {
  const std::string small = lower_case(name);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (names[column] == name) exact.push_back(column);
    if (lower_case(names[column]) == small) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

}  // namespace hdxbar
