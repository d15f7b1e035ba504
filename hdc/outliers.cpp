#include "hdc/outliers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>

#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

constexpr float wild_gap = 5;

struct ColumnView {
  std::span<const float> values;
  std::size_t columns = 0;
  std::size_t column = 0;
  std::span<const Label> labels;

  std::size_t size() const { return values.size() / columns; }
  float operator[](std::size_t row) const { return values[row * columns + column]; }
};

/// Of about a thousand evenly spaced rows.
float rough_median(const ColumnView& column) {
  std::vector<float> some;
  for (std::size_t row = 0; row < column.size(); row += column.size() / 1000 + 1) {
    if (std::isfinite(column[row])) some.push_back(column[row]);
  }
  if (some.empty()) return 0;
  const auto middle = some.begin() + std::ssize(some) / 2;
  std::ranges::nth_element(some, middle);
  return *middle;
}

/// The distances from the median that share a binary exponent. A wide gap always lies between two
/// octaves, so they find it without a sort.
struct Octave {
  std::size_t count = 0;
  float nearest = std::numeric_limits<float>::max();
  float farthest = 0;
};
using Octaves = std::array<Octave, 256>;

void add_distance(Octaves& octaves, float value, float median) {
  if (value == median || !std::isfinite(value)) return;
  const float distance = std::abs(value - median);
  Octave& octave = octaves[std::bit_cast<std::uint32_t>(distance) >> 23U];
  ++octave.count;
  octave.nearest = std::min(octave.nearest, distance);
  octave.farthest = std::max(octave.farthest, distance);
}

/// Whether the lower and the higher of the values beyond a fence have different labels, by
/// Pearson's chi-squared test at three standard deviations.
bool tell_labels_apart(std::vector<std::pair<float, Label>> far) {
  if (far.empty()) return false;
  std::ranges::sort(far);
  // Equal values stay on one side of the cut.
  const auto middle =
      std::ranges::equal_range(far, far[far.size() / 2].first, {}, &std::pair<float, Label>::first);
  const auto cut =
      middle.begin() - far.begin() >= far.end() - middle.end() ? middle.begin() : middle.end();
  if (cut == far.begin()) return false;
  std::map<Label, std::array<double, 2>> counts;
  for (auto value = far.begin(); value != far.end(); ++value)
    ++counts[value->second][value < cut ? 0 : 1];
  const double share = static_cast<double>(cut - far.begin()) / static_cast<double>(far.size());
  double chi_squared = 0;
  for (const auto& [label, count] : counts) {
    const double all = count[0] + count[1];
    chi_squared += std::pow(count[0] - share * all, 2) / (all * share * (1 - share));
  }
  const auto freedom = static_cast<double>(counts.size() - 1);
  return freedom > 0 && chi_squared > freedom + 3 * std::sqrt(2 * freedom);
}

/// The fence around the values within `radius` of the median, if the others are few enough.
std::optional<Fence> fence_around(const ColumnView& column, float median, float radius) {
  const std::size_t most_distinct = std::max<std::size_t>(2, column.size() / 50);
  std::set<float> wild;
  std::array<std::vector<std::pair<float, Label>>, 2> sides;
  float least = median;
  float greatest = median;
  for (std::size_t row = 0; row < column.size(); ++row) {
    const float value = column[row];
    if (!std::isfinite(value)) continue;
    if (std::abs(value - median) > radius) {
      wild.insert(value);
      if (wild.size() > most_distinct) return {};
      if (column.labels.empty()) continue;
      sides[value < median ? 0 : 1].emplace_back(
          value, column.labels[row * column.labels.size() / column.size()]);
    } else {
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
  }
  if (std::ranges::any_of(sides, tell_labels_apart)) return {};
  const float clearance = greatest / 4 - least / 4;
  Fence fence;
  if (*wild.begin() < median) fence.low = Fence().hold(least - clearance);
  if (*wild.rbegin() > median) fence.high = Fence().hold(greatest + clearance);
  return fence;
}

Fence fence_of(const ColumnView& column, float median, const Octaves& octaves) {
  // In a column that is nearly all one value, a handful of others says nothing about its spread.
  constexpr std::size_t least_ordinary = 5;
  std::size_t beyond = 0;
  for (const Octave& octave : octaves) beyond += octave.count;
  std::size_t within = 0;
  float radius = 0;
  for (const Octave& octave : octaves) {
    if (octave.count == 0) continue;
    if (within >= std::max(least_ordinary, beyond) && beyond <= column.size() / 4 &&
        octave.nearest / wild_gap > radius) {
      if (const auto fence = fence_around(column, median, radius)) return *fence;
    }
    within += octave.count;
    beyond -= octave.count;
    radius = octave.farthest;
  }
  return {};
}

}  // namespace

std::vector<Fence> find_fences(std::span<const float> values, std::size_t columns,
                               std::span<const Label> labels) {
  constexpr std::size_t columns_in_a_line = 16;
  std::vector<Fence> fences(columns);
  parallel_blocks(columns, columns_in_a_line, [&](Range block) {
    std::vector<float> medians(block.size());
    std::vector<Octaves> octaves(block.size());
    for (std::size_t c = 0; c < block.size(); ++c) {
      medians[c] = rough_median({values, columns, block.begin + c});
    }
    for (std::size_t first = block.begin; first < values.size(); first += columns) {
      for (std::size_t c = 0; c < block.size(); ++c) {
        add_distance(octaves[c], values[first + c], medians[c]);
      }
    }
    for (std::size_t c = 0; c < block.size(); ++c) {
      fences[block.begin + c] =
          fence_of({values, columns, block.begin + c, labels}, medians[c], octaves[c]);
    }
  });
  return fences;
}

std::vector<std::size_t> wild_rows(const Matrix<float>& features) {
  return wild_rows(features, find_fences(features.values(), features.columns()));
}

std::vector<std::size_t> wild_rows(const Matrix<float>& features, std::span<const Fence> fences) {
  std::vector<std::size_t> closed;
  for (std::size_t column = 0; column < fences.size(); ++column) {
    if (!fences[column].is_open()) closed.push_back(column);
  }
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < features.rows(); ++row) {
    const auto outside = [&](std::size_t column) {
      const float value = features(row, column);
      return value < fences[column].low || value > fences[column].high;
    };
    if (std::ranges::any_of(closed, outside)) rows.push_back(row);
  }
  return rows;
}

}  // namespace hdxbar
