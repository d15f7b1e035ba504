#include "workloads/table/label_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <unordered_set>

#include "hdc/error.hpp"
#include "hdc/range.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

enum class Kind { words, whole_numbers, fractions };

/// Judged on at most 200 rows from all over the table.
Kind kind_of(const Grid& grid, std::size_t column) {
  std::size_t words = 0;
  std::size_t numbers = 0;
  bool whole = true;
  for (std::size_t row = 0; row < grid.rows; row += divide_up(grid.rows, 200)) {
    const std::optional<double> number = grid.number(row, column);
    if (number && std::isnan(*number)) continue;
    ++(number ? numbers : words);
    whole &= !number || *number == std::floor(*number);
  }
  if (words > numbers) return Kind::words;
  return whole ? Kind::whole_numbers : Kind::fractions;
}

std::size_t distinct_values(const Grid& grid, std::size_t column) {
  std::unordered_set<std::string> values;
  for (std::size_t row = 0; row < grid.rows; ++row) values.insert(grid.word(row, column));
  values.erase("");
  return values.size();
}

/// Classes are words or whole numbers. There are several, and they recur.
bool could_be_label(const Grid& grid, std::size_t column) {
  const Kind kind = kind_of(grid, column);
  if (kind == Kind::fractions || is_prose(grid, column)) return false;
  const std::size_t distinct = distinct_values(grid, column);
  if (kind == Kind::words) return distinct >= 2 && (distinct < grid.rows || grid.rows < 20);
  return distinct >= 2 && 2 * distinct <= grid.rows;
}

/// Words first and whole numbers last: are those numbers just one more of the features?
bool last_is_like_the_rest(const Grid& grid, std::span<const std::size_t> columns) {
  const auto middle = columns.subspan(1, columns.size() - 2);
  const auto is_whole = [&](std::size_t at) { return kind_of(grid, at) == Kind::whole_numbers; };
  return middle.size() >= 2 && std::ranges::all_of(middle, is_whole) &&
         2 * distinct_values(grid, columns.back()) > distinct_values(grid, middle.back());
}

/// The columns that may hold the label, to judge by their values.
std::vector<std::size_t> label_candidates(const Grid& grid, std::span<const std::size_t> columns) {
  std::vector<std::size_t> found;
  if (distinct_values(grid, columns.back()) == 0) return found;  // The labels may be left out.
  for (const std::size_t column : columns) {
    const bool at_an_end = column == columns.front() || column == columns.back();
    if ((at_an_end || kind_of(grid, column) == Kind::words) && could_be_label(grid, column)) {
      found.push_back(column);
    }
  }
  if (found.size() < 2) return found;
  const auto words_at = [&](std::size_t end) {
    return std::ranges::count(found, end) == 1 && kind_of(grid, end) == Kind::words;
  };
  const bool first = words_at(columns.front());
  const bool last = words_at(columns.back());
  // Among other columns of words, one at the end is no sign of a label.
  if (last && !first && (found.size() == 2 || found.front() != columns.front()))
    return {columns.back()};
  if (first && !last && last_is_like_the_rest(grid, columns)) return {columns.front()};
  return found;
}

}  // namespace

bool is_prose(const Grid& grid, std::size_t column) {
  if (kind_of(grid, column) != Kind::words) return false;
  std::size_t spaces = 0;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    spaces += std::ranges::count(grid.word(row, column), ' ');
  }
  return spaces > grid.rows && 2 * distinct_values(grid, column) > grid.rows;
}

std::size_t find_label_column(const Grid& grid, std::span<const std::size_t> columns) {
  std::vector<std::size_t> found;
  for (const std::size_t column : columns) {
    if (!grid.names.empty() && is_label_name(grid.names[column])) found.push_back(column);
  }
  // A y beside an x is a coordinate, but as the last column, with classes in it, it is the label.
  if (found.empty() && !grid.names.empty() && lower_case(grid.names[columns.back()]) == "y" &&
      grid.named("x").empty() && could_be_label(grid, columns.back())) {
    return columns.back();
  }
  if (found.empty() && !grid.names.empty()) {
    // Several columns such as label:walking are several labels, and the others would be features.
    const auto is_one = [&](std::size_t at) {
      return lower_case(grid.names[at]).starts_with("label");
    };
    std::ranges::copy_if(columns, std::back_inserter(found), is_one);
    if (found.size() == 1) found.clear();
  }
  if (found.empty()) found = label_candidates(grid, columns);
  if (found.size() == 1) return found.front();
  const std::string doubt =
      found.empty() ? "no column is clearly the label"
                    : fmt::format("the label may be {} or {}", grid.describe(found.front()),
                                  grid.describe(found.back()));
  throw InputError(fmt::format("{}: {}; set data.label to a column's name or number, first or last",
                               grid.source, doubt));
}

}  // namespace hdxbar
