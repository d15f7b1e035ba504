// Rows and columns of cells, whether they came from text or from an array.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hdxbar {

/// "file, line 12", or "file, row 3" where there are no `lines`. Rows count from 0.
std::string place_of(std::string_view source, const std::vector<std::size_t>& lines,
                     std::size_t row);

class Grid {
 public:
  virtual ~Grid() = default;

  /// The cell's number, NaN if it marks a missing value, or nothing if it holds a word.
  virtual std::optional<double> number(std::size_t row, std::size_t column) const = 0;
  /// The cell as a label or a category: a number has one spelling, and a missing value is empty.
  virtual std::string word(std::size_t row, std::size_t column) const = 0;

  /// The cell as it was written.
  virtual std::string text(std::size_t row, std::size_t column) const { return word(row, column); }

  /// The place of a row, for a message.
  std::string where(std::size_t row) const { return place_of(source, lines, row); }
  /// "column 3" or "column 3 ('width')", for a message.
  std::string describe(std::size_t column) const;
  /// The columns with this name; if there is none, those that differ from it in letter case only.
  std::vector<std::size_t> named(std::string_view name) const;

  std::string source;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<std::string> names;        ///< One per column, or none if there is no header.
  std::vector<std::size_t> lines;        ///< One per row, or none if the source is not text.
  bool is_typed = false;                 ///< Whether the source itself tells strings from numbers.
  std::vector<std::size_t> categorical;  ///< Columns that the source declares to be categories.
  std::vector<std::string> notes;        ///< What was passed over, for the user to see.
};

}  // namespace hdxbar
