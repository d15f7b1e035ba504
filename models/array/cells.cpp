#include "models/array/cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "models/device/ageing.hpp"

namespace hdxbar {
namespace {

constexpr Patch::Values zeros{};

std::uint64_t writings_before(const ArrayOptions& options, double age_s) {
  if (options.refresh_interval_s == 0 || age_s == 0) return 0;
  // A read that falls due together with a refresh comes first, and meets the oldest devices.
  return static_cast<std::uint64_t>(std::ceil(age_s / options.refresh_interval_s * (1 - 1e-12))) -
         1;
}

/// From -1 at the first of `count` places to 1 at the last.
double across(std::size_t place, std::size_t count) {
  return count < 2 ? 0 : 2 * static_cast<double>(place) / static_cast<double>(count - 1) - 1;
}

}  // namespace

double age_since_writing(const ArrayOptions& options, double age_s) {
  return age_s - static_cast<double>(writings_before(options, age_s)) * options.refresh_interval_s;
}

DeviceOptions device_at(const ArrayOptions& options, double age_s) {
  DeviceOptions device = options.device;
  device.age_s = age_since_writing(options, age_s);
  device.written_at_s = age_s - device.age_s;
  device.writes += static_cast<double>(writings_before(options, age_s));
  return device;
}

bool is_extrapolated(const ArrayOptions& options) {
  const DeviceOptions& device = options.device;
  return device.drift && age_since_writing(options, device.age_s) > device.measured_age_s;
}

CellSource::CellSource(const ArrayPlan& plan, const ArrayOptions& options, double age_s,
                       const RandomStream& random)
    : plan_(plan),
      options_(options),
      age_s_(age_s),
      random_(random.fork("devices")),
      devices_(device_at(options, age_s), random_, writings_before(options, age_s)) {
  form_cohorts();
}

void CellSource::form_cohorts() {
  const std::size_t panels = plan_.targets.panels();
  cohorts_.push_back({devices_, std::vector<ColumnMask>(panels)});
  for (std::size_t panel = 0; panel < panels; ++panel) {
    const std::size_t width = block_of(panel, panel_columns, plan_.layout.columns).size();
    cohorts_.front().columns[panel] = ~ColumnMask{0} >> (panel_columns - width);
  }
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> places;
  for (const auto& [column, mark] : plan_.rewritten) {
    DeviceOptions device = device_at(options_, age_s_);
    device.age_s = std::min(device.age_s, age_s_ - mark.time_s);  // A refresh may have come later.
    device.written_at_s = age_s_ - device.age_s;
    device.writes += static_cast<double>(mark.writes);
    // Columns that are far from wearing out are alike, however often each has been written.
    const std::size_t wear = worn_share(device) < 1e-12 ? 0 : mark.writes;
    const auto [place, is_new] = places.try_emplace({mark.occasion, wear}, cohorts_.size());
    // Occasions are numbered down from the top, and so never meet the refreshes.
    if (is_new)
      cohorts_.push_back({{device, random_, ~mark.occasion}, std::vector<ColumnMask>(panels)});
    const ColumnMask own = ColumnMask{1} << (column % panel_columns);
    cohorts_.front().columns[column / panel_columns] &= ~own;
    cohorts_[place->second].columns[column / panel_columns] |= own;
  }
}

std::uint64_t CellSource::address(std::size_t panel, std::size_t index, bool idle) const {
  return (panel * divide_up(plan_.layout.rows, patch_rows) + index) * 2 + (idle ? 1 : 0);
}

float CellSource::spatial_factor(std::size_t row, std::size_t place) const {
  return static_cast<float>((1 + options_.row_gradient * across(row, plan_.layout.rows)) *
                            (1 + options_.column_gradient * across(place, plan_.layout.columns)));
}

void CellSource::vary_with_place(Patch& patch) const {
  const ArrayLayout& layout = plan_.layout;
  const Range columns = block_of(patch.panel, panel_columns, layout.columns);
  for (std::size_t row = patch.rows.begin; row < patch.rows.end; ++row) {
    const RowTile& tile = layout.row_tiles[layout.row_tile_of(row)];
    for (std::size_t column = columns.begin; column < columns.end; ++column) {
      const std::size_t i = (row - patch.rows.begin) * panel_columns + column - columns.begin;
      const float factor = spatial_factor(row, layout.place_of(tile, column));
      patch.main[i] *= factor;
      patch.idle[i] *= factor;
      if (varies_per_read()) patch.variances[i] *= factor * factor;
    }
  }
}

void CellSource::read_weights(std::size_t panel, std::size_t index, Patch& patch) const {
  patch.panel = panel;
  patch.rows = block_of(index, patch_rows, plan_.layout.rows);
  plan_.targets.read(panel, patch.rows.begin, std::span(patch.weights).first(patch.size()),
                     1 / static_cast<float>(plan_.full_target));
}

void CellSource::draw(std::size_t panel, std::size_t index, Patch& patch) const {
  read_weights(panel, index, patch);
  bool is_first = true;
  for (const auto& [devices, masks] : cohorts_) {
    const ColumnMask columns = masks[panel];
    if (columns == 0) continue;
    if (std::exchange(is_first, false)) {
      draw_devices(devices, columns, index, patch);
      continue;
    }
    Patch own = patch;
    draw_devices(devices, columns, index, own);
    patch.stuck += own.stuck;
    for (ColumnMask left = columns; left != 0; left &= left - 1) {
      for (std::size_t i = std::countr_zero(left); i < patch.size(); i += panel_columns) {
        patch.main[i] = own.main[i];
        patch.idle[i] = own.idle[i];
        if (varies_per_read()) patch.variances[i] = own.variances[i];
      }
    }
  }
  if (options_.row_gradient != 0 || options_.column_gradient != 0) vary_with_place(patch);
}

void CellSource::draw_devices(const DevicePopulation& devices, ColumnMask columns,
                              std::size_t index, Patch& patch) const {
  const std::size_t panel = patch.panel;
  patch.stuck = {};
  const auto used = [&](auto& values) { return std::span(values).first(patch.size()); };
  const auto draw_side = [&](bool idle, std::span<const float> targets, std::span<float> drawn,
                             std::span<float> variances) {
    if (!devices.any_stuck()) {
      devices.draw(address(panel, index, idle), targets, drawn, variances);
      return;
    }
    std::array<std::int8_t, patch_devices> marks{};
    devices.draw(address(panel, index, idle), targets, drawn, variances, marks);
    for (std::size_t i = 0; i < patch.size(); ++i) {
      if (marks[i] != 0 && (columns >> (i % panel_columns)) % 2 == 1) {
        ++(marks[i] > 0 ? patch.stuck.high : patch.stuck.low);
      }
    }
  };

  alignas(64) Patch::Values scratch;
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
  const RowTile& tile = plan_.layout.row_tiles[plan_.layout.row_tile_of(device.row)];
  const float shift = (conductance(target) - conductance(target_of(plan_, device))) *
                      spatial_factor(device.row, plan_.layout.place_of(tile, device.column));
  return device.side == 0 ? shift : -shift;
}

}  // namespace hdxbar
