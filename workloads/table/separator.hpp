// Finds what separates the fields of a table, from the lines at its top.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "workloads/options.hpp"
#include "workloads/text.hpp"

namespace hdxbar {

struct SampleRow {
  Line line;
  std::vector<std::string_view> fields;
};

/// The top of a table, cut with one separator.
struct Sample {
  char separator = '\t';
  std::vector<SampleRow> rows;  ///< Without comments and rows of empty fields.
  std::size_t fields = 1;       ///< The usual number of fields in a row.
  std::size_t width = 1;        ///< The same, without those that are empty in every row.

  /// Whether a row has the usual number of fields, give or take separators at its end.
  bool fits(std::span<const std::string_view> row) const;
};

/// A line that starts with "# " or "##". Without the space, # may begin a label or a name.
bool is_comment(std::string_view line);

/// Cuts the first of `lines` with the separator that gives the most even rows and the most numbers.
Sample sample_table(std::span<const Line> lines, Separator wanted);

}  // namespace hdxbar
