#include "models/array/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t most_range_samples = 16384;

/// Adds to sums of one tile what g_min conducts in every column.
void add_pedestal(const ArrayPlan& plan, const std::int16_t* inputs, Range rows,
                  std::span<float> sums) {
  if (plan.pedestal == 0) return;
  const int driven = std::reduce(inputs + rows.begin, inputs + rows.end, 0);
  for (float& sum : sums) sum += static_cast<float>(plan.pedestal * driven);
}

/// The flawless total of every column for each input.
Matrix<float> ideal_totals(const ArrayPlan& plan, const Matrix<std::int16_t>& inputs,
                           std::size_t count) {
  std::vector<const std::int16_t*> rows(count);
  for (std::size_t i = 0; i < count; ++i) rows[i] = inputs.row(i).data();
  Matrix<float> totals(count, plan.targets.panels() * panel_columns);
  parallel_for(plan.targets.panels(), [&](std::size_t panel) {
    std::vector<float> sums(count * panel_columns);
    for (const RowTile& tile : plan.layout.row_tiles) {
      multiply_panel(plan.targets, panel, {rows, plan.full_input}, tile.rows, sums);
      for (std::size_t i = 0; i < count; ++i)
        add_pedestal(plan, rows[i], tile.rows,
                     std::span(sums).subspan(i * panel_columns, panel_columns));
      for (std::size_t i = 0; i < sums.size(); ++i) {
        totals(i / panel_columns, panel * panel_columns + i % panel_columns) +=
            tile.significance * sums[i];
      }
    }
  });
  return totals;
}

/// Tile sums that stand for what the converters will meet.
std::vector<float> sample_sums(const ArrayPlan& plan, const Matrix<std::int16_t>& inputs,
                               const Matrix<float>& totals, std::size_t contenders) {
  const ArrayLayout& layout = plan.layout;
  const std::size_t per_column = layout.row_tiles.size();
  const std::size_t taken = std::min(
      layout.columns,
      contenders > 0 ? contenders : divide_up(most_range_samples, inputs.rows() * per_column));
  std::vector<float> sums(inputs.rows() * taken * per_column);
  parallel_for(inputs.rows(), [&](std::size_t input) {
    std::vector<std::size_t> columns(contenders > 0 ? layout.columns : taken);
    std::ranges::iota(columns, std::size_t{0});
    if (contenders > 0) {
      std::ranges::stable_sort(columns, std::greater(),
                               [&](std::size_t column) { return totals(input, column); });
    }
    const std::int16_t* row = inputs.row(input).data();
    std::vector<float> panel(panel_columns);
    for (std::size_t tile = 0; tile < per_column; ++tile) {
      for (std::size_t i = 0; i < taken; ++i) {
        if (i == 0 || columns[i] / panel_columns != columns[i - 1] / panel_columns) {
          multiply_panel(plan.targets, columns[i] / panel_columns, {{&row, 1}, plan.full_input},
                         layout.row_tiles[tile].rows, panel);
          add_pedestal(plan, row, layout.row_tiles[tile].rows, panel);
        }
        sums[(input * per_column + tile) * taken + i] = panel[columns[i] % panel_columns];
      }
    }
  });
  return sums;
}

/// The size of a level with the least squared error. Rounding is taken to err evenly, since device
/// noise smears sums that would otherwise sit on a lattice.
double best_level(const ArrayPlan& plan, std::vector<float> sums) {
  for (float& sum : sums) sum = std::abs(sum);
  std::ranges::sort(sums, std::greater());
  if (sums.empty() || sums.front() == 0) return 1;
  const double reach = plan.top_code - plan.zero_code;
  double best = 0;
  double least_error = HUGE_VAL;
  for (int shrink = 0; shrink < 128; ++shrink) {
    const double limit = sums.front() * std::exp2(-shrink / 16.0);
    const double level = limit / reach;
    double error = 0;
    std::size_t clipped = 0;
    for (; clipped < sums.size() && sums[clipped] > limit + level / 2; ++clipped) {
      error += (sums[clipped] - limit) * (sums[clipped] - limit);
    }
    error += static_cast<double>(sums.size() - clipped) * level * level / 12;
    if (error > 4 * least_error) break;
    if (error < least_error) best = level;
    least_error = std::min(error, least_error);
  }
  return best;
}

/// The converters' noise and offsets raise the magnitude of a small total, to the mean of a folded
/// normal distribution. A chip that did not allow for that would find too low a gain.
std::vector<double> expected_magnitudes(const ArrayPlan& plan) {
  double squared_weights = 0;
  for (const RowTile& tile : plan.layout.row_tiles)
    squared_weights += tile.significance * tile.significance;
  const double sd =
      std::hypot(plan.circuit.noise_lsb, plan.circuit.offset_lsb) * std::sqrt(squared_weights);
  std::vector<double> sums(plan.layout.columns);
  for (std::size_t read = 0; read < plan.flawless_totals.rows(); ++read) {
    for (std::size_t c = 0; c < sums.size(); ++c) {
      const double total = std::abs(plan.flawless_totals(read, c)) / plan.level;
      sums[c] += total;
      if (total >= 4 * sd) continue;
      const double z = total / sd / std::numbers::sqrt2;
      sums[c] += sd * std::numbers::sqrt2 *
                 (std::numbers::inv_sqrtpi * std::exp(-z * z) - z * std::erfc(z));
    }
  }
  return sums;
}

}  // namespace

void set_targets(ArrayPlan& plan, PanelMatrix targets) {
  plan.targets = std::move(targets);
  // Padding is zero, so whole panels can be counted.
  std::vector<std::size_t> counts(plan.targets.panels());
  parallel_for(counts.size(), [&](std::size_t panel) {
    const std::span<const std::int16_t> cells = plan.targets.cells(panel);
    counts[panel] = cells.size() - std::ranges::count(cells, 0);
  });
  plan.set_devices = std::reduce(counts.begin(), counts.end());
}

void calibrate_plan(ArrayPlan& plan, const Matrix<std::int16_t>& inputs, std::size_t contenders,
                    const ArrayOptions& options) {
  const double least = floor_share(options.device);
  if (!plan.layout.differential) plan.pedestal = plan.full_target * least / (1 - least);
  const std::size_t reads = std::min(options.calibration_reads, inputs.rows());
  const Matrix<float> totals = ideal_totals(plan, inputs, contenders > 0 ? inputs.rows() : reads);

  plan.top_code = std::exp2(static_cast<float>(options.adc.bits)) - 1;
  plan.zero_code = plan.layout.differential ? plan.top_code / 2 : 0;
  plan.level =
      best_level(plan, sample_sums(plan, inputs, totals, contenders)) * (1 + options.adc.headroom);
  if (!options.adc.quantise && options.adc.noise_lsb == 0 && options.adc.offset_lsb == 0) {
    // A power of two on the grid scales without rounding, so equal sums stay equal.
    const double per_target = static_cast<double>(plan.grid()) / plan.full_target;
    plan.level = std::exp2(std::ceil(std::log2(plan.level * per_target))) / per_target;
  }

  plan.calibration_inputs = {reads, inputs.columns()};
  plan.flawless_totals = {reads, totals.columns()};
  for (std::size_t read = 0; read < reads; ++read) {
    std::ranges::copy(inputs.row(read), plan.calibration_inputs.row(read).begin());
    std::ranges::copy(totals.row(read), plan.flawless_totals.row(read).begin());
  }
  plan.circuit = size_read_circuit(plan, options);
  plan.expected_magnitudes = expected_magnitudes(plan);
}

void expect_calibration(ArrayPlan& plan) {
  plan.flawless_totals =
      ideal_totals(plan, plan.calibration_inputs, plan.calibration_inputs.rows());
  plan.expected_magnitudes = expected_magnitudes(plan);
}

}  // namespace hdxbar
