#include "workloads/table/index_column.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "workloads/text.hpp"

namespace hdxbar {
namespace {

/// Fewer rows than this can look like an index by chance.
constexpr std::size_t telling_rows = 10;

bool all_differ(const Grid& grid, std::size_t column) {
  std::set<std::string> seen;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    if (!seen.insert(grid.word(row, column)).second) return false;
  }
  return true;
}

template <class Test>
bool every_number(const Grid& grid, std::size_t column, const Test& test) {
  for (std::size_t row = 0; row < grid.rows; ++row) {
    if (!test(grid.number(row, column).value_or(NAN))) return false;
  }
  return true;
}

/// Row numbers may have been shuffled, and some of the rows taken away.
bool numbers_rows(const Grid& grid, std::size_t column) {
  const auto could_be = [most = 2 * static_cast<double>(grid.rows)](double number) {
    return number >= 0 && number <= most && number == std::floor(number);
  };
  return grid.rows >= telling_rows && every_number(grid, column, could_be) &&
         all_differ(grid, column);
}

bool rises(const Grid& grid, std::size_t column) {
  double last = -HUGE_VAL;
  return every_number(grid, column,
                      [&](double number) { return number > std::exchange(last, number); });
}

}  // namespace

bool is_index_column(const Grid& grid, std::size_t column, bool is_signal) {
  const bool first = column == 0;
  if (first && numbers_rows(grid, 0)) return true;
  if (first && is_signal && grid.columns > 2 && grid.rows >= telling_rows && rises(grid, 0))
    return true;
  if (grid.names.empty()) return false;

  const std::string name = lower_case(grid.names[column]);
  const bool numeric = grid.number(0, column).has_value();
  if (name == "id" || name == "index" || name == "#") return all_differ(grid, column);
  if (name == "time" || name == "timestamp")
    return numeric ? rises(grid, column) : all_differ(grid, column);
  if (!name.empty() && !name.starts_with("unnamed: ")) return false;
  // Joined data frames repeat their index, and a table may not start in a sheet's first column.
  if (first && (numeric || all_differ(grid, 0))) return true;
  return numbers_rows(grid, column) ||
         (numeric && every_number(grid, column, [](double number) { return std::isnan(number); }));
}

}  // namespace hdxbar
