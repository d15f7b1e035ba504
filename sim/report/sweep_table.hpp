// The points of a sweep as files, and together as one table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "sim/study/result.hpp"
#include "sim/study/sweep/axes.hpp"

namespace hdxbar {

/// It is empty for a figure that a point does not have.
using SweepCell = std::variant<std::monostate, bool, std::uint64_t, double, std::string>;

struct SavedPoint {
  std::vector<std::pair<std::string, SweepCell>> cells;
  std::vector<std::string> notes;
  bool uneven = false;  ///< Whether its classes are.
};

/// JSON with the digest, the point's cells of the table, and its whole result.
std::string point_text(std::string_view digest, const Result& result);

/// Nothing if the text is damaged or has another digest.
std::optional<SavedPoint> parse_point(std::string_view text, std::string_view digest);

/// A row for each point: its value on each axis in SI units, and then the fields of its result.
struct SweepTable {
  std::vector<sweep::Axis> axes;
  std::vector<std::string> columns;
  std::vector<std::vector<SweepCell>> rows;
  std::vector<std::string> notes;
  bool uneven = false;  ///< Whether the classes of any point are.

  /// A column of real numbers, with NaN for an empty cell.
  std::vector<double> numbers(std::string_view column) const;
};

SweepTable tabulate(std::span<const sweep::Axis> axes, std::span<const SavedPoint> points);

/// A value of an axis as a user would type it.
std::string label_at(const sweep::Axis& axis, std::size_t place);

}  // namespace hdxbar
