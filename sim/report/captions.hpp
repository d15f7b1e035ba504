// Figures and their names as readers expect them, on a screen, on an axis and in a table.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/settings/quantity.hpp"
#include "sim/study/statistics.hpp"

namespace hdxbar {

/// "95.12%".
std::string percent_text(double share);

/// In points of a hundred: "0.52 (0.10 to 0.94)".
std::string points_text(const Interval& share);

/// How an axis or a column shows a setting or a field of a result.
struct Caption {
  std::string name;  ///< In plain words, such as "Energy per query".
  std::string unit;  ///< Such as "nJ". Empty if there is none, or if each label has its own.
  double size = 1;   ///< Of that unit, in SI units.
  std::vector<std::string> labels;  ///< One for each value. No two values have the same.

  /// "Energy per query (nJ)".
  std::string title() const { return unit.empty() ? name : name + " (" + unit + ")"; }
};

/// The unit is chosen to suit the values, which are in SI units. There may be none.
Caption caption_of(std::string_view key, std::span<const double> values);

}  // namespace hdxbar
