// The axes of a sweep: a setting each, with a list or a range of values.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/settings/settings.hpp"

namespace hdxbar::sweep {

inline constexpr std::size_t most_points = 10'000;

/// The key of the axis whose values are presets or config files.
inline constexpr std::string_view config_key = "config";

struct Axis {
  std::string key;
  Unit unit = Unit::none;
  std::vector<std::string> texts;  ///< As they are assigned, with paths in full.
  /// What the setting makes of each, or of a config its run.label or else its name. No two are
  /// equal.
  std::vector<SettingValue> values;
};

/// Nothing for a flag or a text.
std::optional<double> number_in(const SettingValue& value);

/// The axes of sweep.over, less those whose key was assigned, and then those of `over`, which
/// replace any on the same key. An axis is KEY=ITEM,ITEM,... and an item is a value, or for a
/// number FROM:TO:COUNT or FROM:TO:COUNT:log. A value with a comma goes in quotes or braces.
/// Throws an InputError for a value that will not do, and for more than most_points points.
std::vector<Axis> axes_of(const Settings& settings, std::span<const std::string> over);

/// As sweep.over takes them.
std::string axes_text(std::span<const Axis> axes);

/// The number of all combinations.
std::size_t count_points(std::span<const Axis> axes);

/// The place on each axis of one combination. The last axis runs fastest.
std::vector<std::size_t> places_of(std::span<const Axis> axes, std::size_t point);

}  // namespace hdxbar::sweep
