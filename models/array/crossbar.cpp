#include "models/array/crossbar.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "hdc/parallel.hpp"
#include "models/simd/array.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t task_reads = 32;
constexpr float greatest_square = 16384;

using TaskValues = std::array<float, task_reads * panel_columns>;

/// Calls `visit` with each panel that the ranges touch, and its columns among them.
template <class Visit>
void for_each_panel(std::span<const Range> columns, const Visit& visit) {
  for (const Range& range : columns) {
    for (std::size_t first = range.begin; first < range.end;) {
      const std::size_t end = std::min(range.end, round_up(first + 1, panel_columns));
      const ColumnMask ones = ~ColumnMask{0} >> (panel_columns - (end - first));
      visit(first / panel_columns, ones << (first % panel_columns));
      first = end;
    }
  }
}

/// Adds each read's selected sums to its total.
void add_selected(const TaskValues& sums, std::span<const ColumnMask> masks,
                  std::span<double> totals) {
  for (std::size_t i = 0; i < masks.size(); ++i) {
    for (ColumnMask left = masks[i]; left != 0; left &= left - 1)
      totals[i] += sums[i * panel_columns + std::countr_zero(left)];
  }
}

/// A row gets one pulse for each set bit of its input's magnitude.
Drive serial_drive(std::span<const std::int16_t> inputs, std::span<const float> weights) {
  Drive drive;
  for (std::size_t row = 0; row < inputs.size(); ++row) {
    const int pulses = std::popcount(static_cast<unsigned>(std::abs(inputs[row])));
    drive.rows += pulses;
    drive.load += pulses * double{weights[row]};
  }
  return drive;
}

/// The taps of a read that lie in one panel.
std::span<Tap> taps_in(const ArrayRead& read, std::size_t panel) {
  const auto panel_of = [](const Tap& tap) { return tap.column / panel_columns; };
  return std::ranges::equal_range(read.taps, panel, {}, panel_of);
}

}  // namespace

/// One panel, and up to 32 reads that select columns in it.
struct Crossbar::Task {
  std::size_t panel = 0;
  std::size_t count = 0;
  std::array<std::uint32_t, task_reads> reads;
  std::array<ColumnMask, task_reads> masks;
  ReadCounts counts;
};

Crossbar::Crossbar(const ArrayPlan& plan, const ArrayOptions& options, double age_s,
                   const RandomStream& random)
    : plan_(plan),
      options_(options),
      source_(plan, options, age_s, random),
      conductances_(program_array(plan, source_)),
      gains_(plan.layout.row_tiles.size(), plan.targets.panels() * panel_columns),
      offsets_(gains_.rows(), gains_.columns()),
      square_scale_(std::min(1.0F, greatest_square / std::pow(plan.full_input + 1.0F, 2.0F))),
      read_noise_(random.fork("per-read noise").fork(std::bit_cast<std::uint64_t>(age_s))),
      converter_noise_(random.fork("converter noise").fork(std::bit_cast<std::uint64_t>(age_s))) {
  // The targets span the window from g_min to g_max, and the ADCs' range narrows with it.
  const double window = 1 - floor_share(options.device);
  const auto gain = static_cast<float>(plan.full_target / (plan.level * plan.grid() * window));
  std::ranges::fill(gains_.values(), gain);
  if (options.adc.gain_error == 0 && plan.circuit.offset_lsb == 0) return;

  std::vector<float> gain_draws(plan.layout.converters_per_row_tile());
  std::vector<float> offset_draws(gain_draws.size());
  for (std::size_t tile = 0; tile < gains_.rows(); ++tile) {
    random.fork("converter gain").normals(tile, gain_draws);
    random.fork("converter offset").normals(tile, offset_draws);
    for (std::size_t column = 0; column < plan.layout.columns; ++column) {
      const std::size_t converter = plan.layout.converter_of(column);
      gains_(tile, column) *=
          static_cast<float>(1 + options.adc.gain_error * gain_draws[converter]);
      offsets_(tile, column) =
          static_cast<float>(plan.circuit.offset_lsb * offset_draws[converter]);
    }
  }
}

std::uint64_t Crossbar::charge_ac(double load) const {
  return std::llround(load * options_.device.g_max_s * options_.read_voltage_v *
                      plan_.circuit.pulse_s * 1e18);
}

ReadCounts Crossbar::drive(const ArrayRead& read) const {
  const ArrayLayout& layout = plan_.layout;
  ReadCounts counts{.conversions = count_columns(read.columns) * layout.row_tiles.size()};
  Drive rows{.rows = layout.rows};
  double selected = 0;
  for (const Range& range : read.columns) {
    selected += conductances_.totals_before[range.end] - conductances_.totals_before[range.begin];
  }
  if (layout.differential && plan_.binary_inputs) {
    rows.load = selected;  // Every row is driven in full, one way or the other.
  } else {
    rows = plan_.circuit.serial ? serial_drive(read.inputs, conductances_.row_totals)
                                : measure_drive(read.inputs, conductances_.row_totals);
    if (!plan_.circuit.serial) rows.load /= plan_.full_input;
    // Selected columns are taken to draw the same share of the current from every row.
    if (selected > 0) rows.load *= selected / conductances_.totals_before.back();
  }
  // Single devices conduct just what the converters see, and read_panel() counts that.
  if (layout.differential) counts.charge_ac = charge_ac(rows.load);
  // In four phases, the two sides of a row's pairs get their pulses one after the other.
  counts.row_pulses =
      rows.rows * layout.column_tiles_touched(read.columns) * divide_up(plan_.circuit.phases, 2);
  counts.cell_pulses = rows.rows * layout.columns_touched(read.columns);
  return counts;
}

/// For each read of the task, a standard normal draw for every conversion in its panel.
Matrix<float> Crossbar::draw(const RandomStream& stream, std::span<const ArrayRead> reads,
                             const Task& task) const {
  Matrix<float> draws(task.count, plan_.layout.row_tiles.size() * panel_columns);
  for (std::size_t i = 0; i < task.count; ++i) {
    const ArrayRead& read = reads[task.reads[i]];
    const RandomStream own = read.step == 0 ? stream : stream.fork(read.step);
    own.normals(read.number * plan_.targets.panels() + task.panel, draws.row(i));
  }
  return draws;
}

void Crossbar::read_panel(std::span<const ArrayRead> reads, const Matrix<std::int16_t>& squared,
                          Task& task) const {
  const std::vector<RowTile>& tiles = plan_.layout.row_tiles;
  const std::size_t first_column = task.panel * panel_columns;
  const auto read = [&](std::size_t i) -> const ArrayRead& { return reads[task.reads[i]]; };

  std::array<const std::int16_t*, task_reads> inputs;
  std::array<const std::int16_t*, task_reads> squared_inputs;
  std::vector<std::pair<Tap*, std::size_t>> taps;  // With their places among the sums.
  for (std::size_t i = 0; i < task.count; ++i) {
    inputs[i] = read(i).inputs.data();
    if (squared.rows() > 0) squared_inputs[i] = squared.row(task.reads[i]).data();
    for (Tap& tap : taps_in(read(i), task.panel))
      taps.emplace_back(&tap, i * panel_columns + tap.column - first_column);
  }
  const Matrix<float> read_draws =
      source_.varies_per_read() ? draw(read_noise_, reads, task) : Matrix<float>();
  const Matrix<float> converter_draws =
      plan_.circuit.noise_lsb > 0 ? draw(converter_noise_, reads, task) : Matrix<float>();

  alignas(64) TaskValues sums;
  alignas(64) TaskValues variances;
  alignas(64) TaskValues totals;
  std::fill_n(totals.begin(), task.count * panel_columns, 0.0F);
  std::array<double, task_reads> loads{};
  const auto for_each_tap = [&](std::size_t tile, const auto& visit) {
    for (const auto& [tap, place] : taps) {
      if (tap->row_tile == tile) visit(*tap, sums[place]);
    }
  };

  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    // An upset can turn an input into the one code beyond full scale.
    multiply_panel(conductances_.cells, task.panel,
                   {std::span(inputs).first(task.count), plan_.full_input + 1}, tiles[tile].rows,
                   sums);
    if (source_.varies_per_read()) {
      const auto peak = std::ceil(square_scale_ * std::pow(plan_.full_input + 1.0, 2));
      multiply_panel(conductances_.variances, task.panel,
                     {std::span(squared_inputs).first(task.count), static_cast<int>(peak)},
                     tiles[tile].rows, variances);
    }
    for_each_tap(tile, [&](Tap& tap, float& sum) { sum += tap.added * plan_.grid(); });
    if (!plan_.layout.differential)
      add_selected(sums, std::span(task.masks).first(task.count), loads);
    const auto draws_of = [&](const Matrix<float>& draws) {
      return draws.rows() == 0 ? nullptr : &draws(0, tile * panel_columns);
    };
    task.counts.clipped +=
        convert({.gains = gains_.row(tile).subspan(first_column),
                 .offsets = offsets_.row(tile).subspan(first_column),
                 .noise = static_cast<float>(plan_.circuit.noise_lsb),
                 .variance_unit = conductances_.variance_unit / square_scale_,
                 .zero = plan_.zero_code,
                 .top = plan_.top_code,
                 .quantise = options_.adc.quantise,
                 .significance = tiles[tile].significance},
                std::span(task.masks).first(task.count), variances,
                {draws_of(read_draws), draws_of(converter_draws), tiles.size() * panel_columns},
                sums, totals);
    for_each_tap(tile, [](Tap& tap, float level) { tap.level = level; });
  }

  for (std::size_t i = 0; i < task.count; ++i) {
    std::copy_n(&totals[i * panel_columns], panel_columns, &read(i).totals[first_column]);
    if (loads[i] > 0) task.counts.charge_ac += charge_ac(loads[i] / plan_.grid());
  }
}

ReadCounts Crossbar::read(std::span<const ArrayRead> reads) const {
  std::vector<ReadCounts> drives(reads.size());
  Matrix<std::int16_t> squared(source_.varies_per_read() ? reads.size() : 0,
                               round_up(plan_.layout.rows, 2));
  parallel_blocks(reads.size(), task_reads, [&](Range block) {
    for (std::size_t i = block.begin; i < block.end; ++i) {
      drives[i] = drive(reads[i]);
      if (squared.rows() > 0) squares(reads[i].inputs, square_scale_, squared.row(i));
    }
  });

  std::vector<std::vector<Task>> panels(plan_.targets.panels());
  for (std::uint32_t i = 0; i < reads.size(); ++i) {
    for_each_panel(reads[i].columns, [&](std::size_t panel, ColumnMask mask) {
      std::vector<Task>& tasks = panels[panel];
      if (!tasks.empty() && tasks.back().reads[tasks.back().count - 1] == i) {
        tasks.back().masks[tasks.back().count - 1] |= mask;
        return;
      }
      if (tasks.empty() || tasks.back().count == task_reads) tasks.emplace_back().panel = panel;
      Task& task = tasks.back();
      task.reads[task.count] = i;
      task.masks[task.count++] = mask;
    });
  }
  std::vector<Task*> tasks;
  for (std::vector<Task>& panel : panels) {
    for (Task& task : panel) tasks.push_back(&task);
  }
  parallel_for(tasks.size(), [&](std::size_t task) { read_panel(reads, squared, *tasks[task]); });

  ReadCounts total;
  const auto add = [&](const ReadCounts& counts) {
    total.charge_ac += counts.charge_ac;
    total.row_pulses += counts.row_pulses;
    total.cell_pulses += counts.cell_pulses;
    total.conversions += counts.conversions;
    total.clipped += counts.clipped;
  };
  for (const ReadCounts& counts : drives) add(counts);
  for (const Task* task : tasks) add(task->counts);
  return total;
}

}  // namespace hdxbar
