// The points of a sweep as files, and together as one table.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/study/result.hpp"
#include "sim/study/sweep/axes.hpp"

namespace hdxbar {

/// Numbers stay in the text that they were first written as, so no reading can round them.
struct SavedPoint {
  std::vector<std::pair<std::string, std::string>> cells;
  std::vector<std::string> notes;
};

/// JSON with the digest, the point's cells of the table, and its whole result.
std::string point_text(std::string_view digest, const Result& result);

/// Nothing if the text is damaged or has another digest.
std::optional<SavedPoint> parse_point(std::string_view text, std::string_view digest);

/// A row for each point: its value on each axis in SI units, and then the fields of its result.
struct SweepTable {
  std::vector<sweep::Axis> axes;
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> notes;
};

SweepTable tabulate(std::span<const sweep::Axis> axes, std::span<const SavedPoint> points);

std::string csv_text(const SweepTable& table);
std::string screen_text(const SweepTable& table);
/// `settings` are those that the points have in common.
std::string page_text(const SweepTable& table, const Settings& settings);

}  // namespace hdxbar
