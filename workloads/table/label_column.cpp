#include "workloads/table/label_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "hdc/error.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/column_survey.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

/// Classes are words or whole numbers. There are several, and they recur.
bool could_be_label(const Grid& grid, std::size_t column) {
  const CellKind kind = cell_kind(grid, column);
  if (kind == CellKind::fractions) return false;
  const ColumnSurvey survey = survey_column(grid, column);
  if (survey.distinct < 2) return false;
  if (kind == CellKind::words) return !survey.is_mostly_different() && !survey.holds_texts();
  return 2 * survey.distinct <= grid.rows;
}

/// The columns that may hold the label, to judge by their values.
std::vector<std::size_t> label_candidates(const Grid& grid, std::span<const std::size_t> columns) {
  std::vector<std::size_t> found;
  // The labels may have been left out.
  if (survey_column(grid, columns.back()).present == 0) return found;
  const auto has_words = [&](std::size_t at) { return cell_kind(grid, at) == CellKind::words; };
  for (const std::size_t column : columns) {
    const bool at_an_end = column == columns.front() || column == columns.back();
    if ((at_an_end || has_words(column)) && could_be_label(grid, column)) found.push_back(column);
  }
  // By custom, words after the features are the label. That says nothing where the table also
  // begins with words, or where two columns could as well be a label and a text.
  if (found.size() < 2 || columns.size() == 2 || found.back() != columns.back() ||
      !has_words(columns.back())) {
    return found;
  }
  const bool has_rival =
      found.front() == columns.front() && (found.size() > 2 || has_words(columns.front()));
  return has_rival ? found : std::vector{columns.back()};
}

}  // namespace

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
