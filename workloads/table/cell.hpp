// What the text of one cell means: a number, a missing value or a word.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workloads/options.hpp"

namespace hdxbar {

/// The number in a cell, NaN if the cell marks a missing value, or nothing for a word. `mark`
/// settles only what could be read both ways, such as 1,234; automatic counts as a point.
std::optional<double> parse_cell(std::string_view cell, DecimalMark mark = DecimalMark::point);

/// One spelling for a label or a category, so that 1, 1. and 1.0 are the same. Empty if missing.
std::string canonical_word(std::string_view cell, DecimalMark mark = DecimalMark::point);

/// Whether a word is a number with a currency sign or a unit, such as $3 or 12 kg.
bool is_quantity(std::string_view word);

/// Whether a header with this name, in any letter case, announces the label.
bool is_label_name(std::string_view name);

/// Gathers what a file's numbers show about its decimal mark.
class DecimalEvidence {
 public:
  /// True if the cell by itself could be read both ways.
  bool add(std::string_view cell);
  /// Automatic if the file leaves it open. Semicolons between cells speak for the comma.
  DecimalMark verdict(bool semicolons) const;

 private:
  struct Uses {
    bool decimal = false;   ///< 1,5
    bool grouped = false;   ///< 1.234,5
    bool doubtful = false;  ///< 1,234
  };
  Uses point_;
  Uses comma_;
};

}  // namespace hdxbar
