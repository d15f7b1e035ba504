#include "models/array/sensing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "hdc/parallel.hpp"
#include "models/array/wired_cells.hpp"
#include "models/physics.hpp"

namespace hdxbar {
namespace {

/// The variance of a comparison, in g_max squared: for a cell that conducts nothing, and what each
/// g_max of its conductance adds. The first includes the reset of the column's capacitance.
std::pair<double, double> comparison_noise(const ArrayLayout& layout, const ArrayOptions& options,
                                           const SenseOptions& sense) {
  const double given = sense.noise * sense.noise;
  if (!options.thermal_noise) return {given, 0};
  const DeviceOptions& device = options.device;
  const double time_s = read_time_of(sense, options);
  const double charge_c = device.g_max_s * options.read_voltage_v * time_s;
  return {given + boltzmann_j_per_k * device.temperature_k * column_capacitance_f(layout, options) /
                      (charge_c * charge_c),
          charge_variance(device.g_max_s, charge_c, time_s, device.temperature_k) /
              (charge_c * charge_c)};
}

}  // namespace

ArrayPlan map_bits(const BitMatrix& rows, bool stored, const ArrayOptions& options) {
  ArrayPlan plan{
      .layout = lay_out(rows.rows(), rows.dimensions(), std::vector{1.0F}, false, 1, options),
      .binary_inputs = true};
  PanelMatrix all(rows.rows(), rows.dimensions());
  parallel_for(all.panels(), [&](std::size_t panel) {
    const Range columns = block_of(panel, panel_columns, rows.dimensions());
    Matrix<float> targets(rows.rows(), panel_columns);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      for (std::size_t column = columns.begin; column < columns.end; ++column) {
        targets(row, column - columns.begin) = test_bit(rows.row(row), column) == stored ? 1 : 0;
      }
    }
    all.write(panel, 0, targets.values(), 1);
  });
  set_targets(plan, std::move(all));
  return plan;
}

SensedArray::SensedArray(const ArrayPlan& plan, const ArrayOptions& options,
                         const SenseOptions& sense, const RandomStream& random)
    : bits_(plan.layout.rows, plan.layout.columns),
      doubts_(plan.layout.rows),
      charges_ac_(plan.layout.rows),
      noise_(random.fork("sensing").fork(std::bit_cast<std::uint64_t>(options.device.age_s))) {
  const ArrayLayout& layout = plan.layout;
  const CellSource source(plan, options, options.device.age_s, random);
  const WiredCells wired(source, {0, plan.targets.panels()});
  const auto [least_variance, variance_per_share] = comparison_noise(layout, options, sense);

  Matrix<float> offsets(layout.row_tiles.size(), layout.columns);
  for (std::size_t tile = 0; tile < offsets.rows(); ++tile) {
    random.fork("sense offset").normals(tile, offsets.row(tile));
  }

  const double threshold = threshold_of(sense, options.device);
  std::vector<StuckCounts> stuck(divide_up(layout.rows, patch_rows));
  std::vector<double> wrong(layout.rows);
  parallel_for(stuck.size(), [&](std::size_t index) {
    Patch patch;
    std::array<double, patch_rows> totals{};
    for (std::size_t panel = 0; panel < plan.targets.panels(); ++panel) {
      wired.draw(panel, index, patch);
      stuck[index] += patch.stuck;
      const Range columns = block_of(panel, panel_columns, layout.columns);
      for (std::size_t row = patch.rows.begin; row < patch.rows.end; ++row) {
        const std::span<const float> offset = offsets.row(layout.row_tile_of(row));
        for (std::size_t column = columns.begin; column < columns.end; ++column) {
          const std::size_t i = row % patch_rows * panel_columns + column - columns.begin;
          const double excess = patch.main[i] - threshold - sense.offset * offset[column];
          set_bit(bits_.row(row), column, excess > 0);
          totals[row % patch_rows] += patch.main[i];
          const double chance = note_doubt(row, column, excess,
                                           least_variance + variance_per_share * patch.main[i] +
                                               (source.varies_per_read() ? patch.variances[i] : 0));
          wrong[row] += (excess > 0) == (patch.weights[i] > 0) ? chance : 1 - chance;
        }
      }
    }
    for (std::size_t row = patch.rows.begin; row < patch.rows.end; ++row) {
      charges_ac_[row] = std::llround(totals[row % patch_rows] * options.device.g_max_s *
                                      options.read_voltage_v * read_time_of(sense, options) * 1e18);
    }
  });
  for (const StuckCounts& counts : stuck) stuck_ += counts;
  error_ = {static_cast<double>(layout.devices()) / 4, std::reduce(wrong.begin(), wrong.end()),
            true};
  varies_ = std::ranges::any_of(doubts_, [](const Doubts& row) { return !row.columns.empty(); });
}

double SensedArray::note_doubt(std::size_t row, std::size_t column, double excess,
                               double variance) {
  // Beyond 7 standard deviations, fewer than 2 reads in 10^12 go wrong.
  if (excess * excess >= 49 * variance) return 0;
  const double chance = std::erfc(std::abs(excess) / std::sqrt(2 * variance)) / 2;
  Doubts& doubts = doubts_[row];
  doubts.columns.push_back(static_cast<std::uint32_t>(column));
  doubts.hazards.push_back((doubts.hazards.empty() ? 0 : doubts.hazards.back()) -
                           std::log1p(-chance));
  return chance;
}

void SensedArray::misreads(std::size_t row, std::uint64_t query, std::uint64_t read,
                           std::vector<std::uint32_t>& columns) const {
  // Exponential jumps along the summed hazards hit each cell with just its own chance.
  const Doubts& doubts = doubts_[row];
  const RandomStream jumps = noise_.fork(query).fork(read);
  double reached = 0;
  auto next = doubts.hazards.begin();
  for (std::uint64_t jump = 0; next != doubts.hazards.end(); ++jump) {
    next = std::upper_bound(next, doubts.hazards.end(), reached - std::log(jumps.uniform(jump)));
    if (next == doubts.hazards.end()) break;
    columns.push_back(doubts.columns[next - doubts.hazards.begin()]);
    reached = *next++;
  }
}

}  // namespace hdxbar
