#include "models/array/cells.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/kernels/array.hpp"

namespace hdxbar {
namespace {

constexpr Patch::Values zeros{};

std::uint64_t writings_before(const ArrayOptions& options, double age_s) {
  if (options.refresh_interval_s == 0 || age_s == 0) return 0;
  // A read that falls due together with a refresh comes first, and meets the oldest devices.
  return static_cast<std::uint64_t>(std::ceil(age_s / options.refresh_interval_s * (1 - 1e-12))) -
         1;
}

DeviceOptions aged(const ArrayOptions& options, double age_s) {
  DeviceOptions device = options.device;
  device.age_s = age_since_writing(options, age_s);
  return device;
}

/// From -1 at the first of `count` places to 1 at the last.
double across(std::size_t place, std::size_t count) {
  return count < 2 ? 0 : 2 * static_cast<double>(place) / static_cast<double>(count - 1) - 1;
}

}  // namespace

double age_since_writing(const ArrayOptions& options, double age_s) {
  return age_s - static_cast<double>(writings_before(options, age_s)) * options.refresh_interval_s;
}

bool is_extrapolated(const ArrayOptions& options) {
  const DeviceOptions& device = options.device;
  return device.drift && age_since_writing(options, device.age_s) > device.measured_age_s;
}

CellSource::CellSource(const ArrayPlan& plan, const ArrayOptions& options, double age_s,
                       const RandomStream& random)
    : plan_(plan),
      row_gradient_(options.row_gradient),
      column_gradient_(options.column_gradient),
      any_stuck_(options.device.stuck_high + options.device.stuck_low > 0),
      devices_(aged(options, age_s), random.fork("devices"), writings_before(options, age_s)) {
  if (row_gradient_ == 0 && column_gradient_ == 0) return;
  // The first partition keeps the columns in order.
  std::vector<std::size_t>& in_order = places_.emplace_back(plan.layout.columns);
  std::iota(in_order.begin(), in_order.end(), std::size_t{0});
  while (places_.size() <= plan.layout.row_tiles.back().partition) {
    places_.push_back(random.fork("places").fork(places_.size()).permutation(plan.layout.columns));
  }
}

std::uint64_t CellSource::address(std::size_t panel, std::size_t index, bool idle) const {
  return (panel * divide_up(plan_.layout.rows, patch_rows) + index) * 2 + (idle ? 1 : 0);
}

float CellSource::spatial_factor(std::size_t row, std::size_t partition, std::size_t column) const {
  if (places_.empty()) return 1;
  return static_cast<float>(
      (1 + row_gradient_ * across(row, plan_.layout.rows)) *
      (1 + column_gradient_ * across(places_[partition][column], plan_.layout.columns)));
}

void CellSource::vary_with_place(Patch& patch) const {
  const ArrayLayout& layout = plan_.layout;
  const Range columns = block_of(patch.panel, panel_columns, layout.columns);
  for (std::size_t row = patch.rows.begin; row < patch.rows.end; ++row) {
    const std::size_t partition = layout.row_tiles[layout.row_tile_of(row)].partition;
    for (std::size_t column = columns.begin; column < columns.end; ++column) {
      const std::size_t i = (row - patch.rows.begin) * panel_columns + column - columns.begin;
      const float factor = spatial_factor(row, partition, column);
      patch.main[i] *= factor;
      patch.idle[i] *= factor;
      if (varies_per_read()) patch.variances[i] *= factor * factor;
    }
  }
}

void CellSource::draw(std::size_t panel, std::size_t index, Patch& patch) const {
  patch.panel = panel;
  patch.rows = block_of(index, patch_rows, plan_.layout.rows);
  patch.stuck = {};
  const auto used = [&](auto& values) { return std::span(values).first(patch.size()); };
  const auto draw_side = [&](bool idle, std::span<const float> targets, std::span<float> drawn,
                             std::span<float> variances) {
    if (!any_stuck_) return devices_.draw(address(panel, index, idle), targets, drawn, variances);
    std::array<std::int8_t, patch_devices> marks{};
    devices_.draw(address(panel, index, idle), targets, drawn, variances, marks);
    const std::size_t width = block_of(panel, panel_columns, plan_.layout.columns).size();
    for (std::size_t i = 0; i < patch.size(); ++i) {
      if (marks[i] != 0 && i % panel_columns < width) {
        ++(marks[i] > 0 ? patch.stuck.high : patch.stuck.low);
      }
    }
  };

  alignas(64) Patch::Values scratch;
  plan_.targets.read(panel, patch.rows.begin, used(patch.weights),
                     1 / static_cast<float>(plan_.full_target));
  magnitudes(used(patch.weights), scratch);
  draw_side(false, used(scratch), patch.main, patch.variances);
  if (plan_.layout.differential) {
    draw_side(true, used(zeros), patch.idle, scratch);
    if (varies_per_read()) {
      std::ranges::transform(used(patch.variances), used(scratch), patch.variances.begin(),
                             std::plus());
    }
  } else {
    patch.idle = zeros;
  }
  if (!places_.empty()) vary_with_place(patch);
}

float target_of(const ArrayPlan& plan, DeviceAddress device) {
  const int weight = plan.targets(device.row, device.column);
  return static_cast<float>(std::max(0, device.side == 0 ? weight : -weight)) /
         static_cast<float>(plan.full_target);
}

float CellSource::shift_if_rewritten(DeviceAddress device, float target) const {
  const bool idle = (plan_.targets(device.row, device.column) < 0) == (device.side == 0);
  const std::size_t i = device.row % patch_rows * panel_columns + device.column % panel_columns;
  const auto conductance = [&](float aim) {
    Patch::Values targets{};
    Patch::Values drawn;
    Patch::Values variances;
    targets[i] = aim;
    devices_.draw(address(device.column / panel_columns, device.row / patch_rows, idle),
                  std::span(targets).first(round_up(i + 1, panel_columns)), drawn, variances);
    return drawn[i];
  };
  const std::size_t partition =
      plan_.layout.row_tiles[plan_.layout.row_tile_of(device.row)].partition;
  const float shift = (conductance(target) - conductance(target_of(plan_, device))) *
                      spatial_factor(device.row, partition, device.column);
  return device.side == 0 ? shift : -shift;
}

}  // namespace hdxbar
