#include "models/array/crossbar.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "hdc/parallel.hpp"
#include "hdc/simd/random.hpp"
#include "models/simd/array.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t task_reads = 32;
constexpr float greatest_square = 16384;
constexpr std::uint32_t many_rows = ~0U;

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

Matrix<float> sums_by_tile(const PanelMatrix& cells, std::span<const RowTile> tiles) {
  Matrix<float> sums(tiles.size(), cells.panels() * panel_columns);
  const std::vector<std::int16_t> ones(round_up(cells.rows(), 2), 1);
  const std::int16_t* const input = ones.data();
  parallel_for(cells.panels(), [&](std::size_t panel) {
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
      multiply_panel(cells, panel, {{&input, 1}, 1}, tiles[tile].rows,
                     sums.row(tile).subspan(panel * panel_columns, panel_columns));
    }
  });
  return sums;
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

/// The reads of one call, with what all their panels share.
struct Crossbar::Batch {
  std::span<const ArrayRead> reads;
  Matrix<std::int16_t> squared;  ///< The inputs, where they decide the variance of a read.
  /// Of a read that drives few rows, their number and then the rows. `many_rows` for any other.
  Matrix<std::uint32_t> driven;
  std::vector<RandomStream::Key> read_keys;
  std::vector<RandomStream::Key> converter_keys;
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
  if (source_.varies_per_read() && plan.layout.differential && plan.binary_inputs) {
    constant_variances_ = sums_by_tile(conductances_.variances, plan.layout.row_tiles);
  }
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

ReadCounts Crossbar::prepare(Batch& batch, std::size_t index) const {
  const ArrayRead& read = batch.reads[index];
  const auto key_of = [&](const RandomStream& stream) {
    return (read.step == 0 ? stream : stream.fork(read.step)).key();
  };
  if (!batch.read_keys.empty()) batch.read_keys[index] = key_of(read_noise_);
  if (!batch.converter_keys.empty()) batch.converter_keys[index] = key_of(converter_noise_);
  if (batch.squared.rows() > 0) squares(read.inputs, square_scale_, batch.squared.row(index));

  const ReadCounts counts = drive(read);
  const std::span<std::uint32_t> driven = batch.driven.row(index);
  driven[0] = many_rows;
  // Each driven row has at least one pulse on each of the columns.
  if (counts.cell_pulses >= driven.size() * plan_.layout.columns_touched(read.columns))
    return counts;
  driven[0] = 0;
  for (std::uint32_t row = 0; row < read.inputs.size(); ++row) {
    if (read.inputs[row] != 0) driven[++driven[0]] = row;
  }
  return counts;
}

/// For each read of the task, a standard normal draw for every conversion in its panel.
void Crossbar::draw(std::span<const RandomStream::Key> keys, const Batch& batch, const Task& task,
                    AlignedVector<float>& draws) const {
  if (keys.empty()) return;
  std::array<RandomLine, task_reads> lines;
  for (std::size_t i = 0; i < task.count; ++i) {
    const std::size_t read = task.reads[i];
    lines[i] = {keys[read], batch.reads[read].number * plan_.targets.panels() + task.panel};
  }
  const std::size_t length = plan_.layout.row_tiles.size() * panel_columns;
  draws.resize(std::max(draws.size(), task.count * length));
  draw_normals(std::span(lines).first(task.count), length, draws.data());
}

/// The task's sums over some rows, of the conductances or of their variances.
void Crossbar::multiply(const Batch& batch, const Task& task, bool variances, Range rows,
                        std::span<float> sums) const {
  const PanelMatrix& cells = variances ? conductances_.variances : conductances_.cells;
  // An upset can turn an input into the one code beyond full scale.
  const double input_peak = plan_.full_input + 1;
  const double peak = variances ? std::ceil(square_scale_ * input_peak * input_peak) : input_peak;
  const double exact_rows = 0x1p31 / (peak * std::max(1, cells.peak(task.panel)));
  std::array<const std::int16_t*, task_reads> inputs;
  bool are_sparse = true;
  for (std::size_t i = 0; i < task.count; ++i) {
    const std::size_t read = task.reads[i];
    inputs[i] = variances ? batch.squared.row(read).data() : batch.reads[read].inputs.data();
    are_sparse = are_sparse && batch.driven(read, 0) + 1.0 < exact_rows;
  }
  if (!are_sparse) {
    multiply_panel(cells, task.panel, {std::span(inputs).first(task.count), static_cast<int>(peak)},
                   rows, sums);
    return;
  }
  for (std::size_t i = 0; i < task.count; ++i) {
    std::span<const std::uint32_t> driven = batch.driven.row(task.reads[i]);
    driven = driven.subspan(1, driven[0]);
    if (rows.size() < plan_.layout.rows) {
      driven = {std::ranges::lower_bound(driven, rows.begin),
                std::ranges::lower_bound(driven, rows.end)};
    }
    multiply_sparse(cells, task.panel, inputs[i], driven, &sums[i * panel_columns]);
  }
}

void Crossbar::read_panel(const Batch& batch, Task& task) const {
  const std::vector<RowTile>& tiles = plan_.layout.row_tiles;
  const std::size_t first_column = task.panel * panel_columns;
  const auto read = [&](std::size_t i) -> const ArrayRead& { return batch.reads[task.reads[i]]; };

  std::vector<std::pair<Tap*, std::size_t>> taps;  // With their places among the sums.
  for (std::size_t i = 0; i < task.count; ++i) {
    for (Tap& tap : taps_in(read(i), task.panel))
      taps.emplace_back(&tap, i * panel_columns + tap.column - first_column);
  }
  thread_local AlignedVector<float> read_draws;
  thread_local AlignedVector<float> converter_draws;
  draw(batch.read_keys, batch, task, read_draws);
  draw(batch.converter_keys, batch, task, converter_draws);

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
    multiply(batch, task, false, tiles[tile].rows, sums);
    if (batch.squared.rows() > 0) multiply(batch, task, true, tiles[tile].rows, variances);
    for (std::size_t i = 0; constant_variances_.rows() > 0 && i < task.count; ++i) {
      std::copy_n(&constant_variances_(tile, first_column), panel_columns,
                  &variances[i * panel_columns]);
    }
    for_each_tap(tile, [&](Tap& tap, float& sum) { sum += tap.added * plan_.grid(); });
    if (!plan_.layout.differential)
      add_selected(sums, std::span(task.masks).first(task.count), loads);
    const NoiseDraws draws{
        batch.read_keys.empty() ? nullptr : &read_draws[tile * panel_columns],
        batch.converter_keys.empty() ? nullptr : &converter_draws[tile * panel_columns],
        tiles.size() * panel_columns};
    task.counts.clipped +=
        convert({.gains = gains_.row(tile).subspan(first_column),
                 .offsets = offsets_.row(tile).subspan(first_column),
                 .noise = static_cast<float>(plan_.circuit.noise_lsb),
                 .variance_unit = conductances_.variance_unit / square_scale_,
                 .zero = plan_.zero_code,
                 .top = plan_.top_code,
                 .quantise = options_.adc.quantise,
                 .significance = tiles[tile].significance},
                std::span(task.masks).first(task.count), variances, draws, sums, totals);
    for_each_tap(tile, [](Tap& tap, float level) { tap.level = level; });
  }

  for (std::size_t i = 0; i < task.count; ++i) {
    std::copy_n(&totals[i * panel_columns], panel_columns, &read(i).totals[first_column]);
    if (loads[i] > 0) task.counts.charge_ac += charge_ac(loads[i] / plan_.grid());
  }
}

ReadCounts Crossbar::read(std::span<const ArrayRead> reads) const {
  std::vector<ReadCounts> drives(reads.size());
  const std::size_t noisy = source_.varies_per_read() ? reads.size() : 0;
  Batch batch{reads,
              {constant_variances_.rows() == 0 ? noisy : 0, round_up(plan_.layout.rows, 2)},
              {reads.size(), 1 + (plan_.binary_inputs ? 0 : plan_.layout.rows / 8)},
              std::vector<RandomStream::Key>(noisy),
              std::vector<RandomStream::Key>(plan_.circuit.noise_lsb > 0 ? reads.size() : 0)};
  parallel_blocks(reads.size(), task_reads, [&](Range block) {
    for (std::size_t i = block.begin; i < block.end; ++i) drives[i] = prepare(batch, i);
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
  // A few reads of a small array are over before another thread would have joined in.
  const bool is_small = reads.size() * plan_.layout.devices() < 2'000'000;
  parallel_blocks(tasks.size(), is_small ? std::max<std::size_t>(tasks.size(), 1) : 1,
                  [&](Range own) {
                    for (std::size_t task = own.begin; task < own.end; ++task)
                      read_panel(batch, *tasks[task]);
                  });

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
