#include "sim/blocks/pcm_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "hdc/error.hpp"
#include "models/array/precision.hpp"
#include "models/limits.hpp"
#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {
namespace {

/// Of all row tiles together.
double significance_of(const ArrayLayout& layout) {
  double significance = 0;
  for (const RowTile& tile : layout.row_tiles) significance += tile.significance;
  return significance;
}

/// What a conversion adds to the read. An integrating converter works during the drive.
double turn_time_s(const HardwareOptions& options, const ReadCircuit& circuit) {
  const double overlap_s = options.array.adc.integrating ? circuit.drive_time_s() : 0;
  return std::max(0.0, conversion_time_s(options) - overlap_s);
}

/// By column: its turn at its converter, when all columns are read.
std::vector<std::size_t> turns_when_all_are_read(const ArrayLayout& layout) {
  std::vector<std::size_t> loads(layout.converters_per_row_tile());
  std::vector<std::size_t> turns(layout.columns);
  for (std::size_t column = 0; column < turns.size(); ++column) {
    turns[column] = loads[layout.converter_of(column)]++;
  }
  return turns;
}

}  // namespace

TotalsFormat format_of(const ArrayPlan& array, const ArrayOptions& options) {
  return {.columns = array.layout.columns,
          .bits = bits_for(std::llround(significance_of(array.layout) * array.top_code)),
          .is_signed = array.layout.differential,
          .exact = options.adc.quantise,
          .gains = options.compensation,
          .unit = array.level * array.model_unit};
}

PcmMatrix::PcmMatrix(const sc_core::sc_module_name& name, Circuit& circuit, const ArrayPlan& array)
    : MatrixUnit(name, circuit, array.layout.rows / array.layout.copies, array.layout.columns),
      array_(array),
      random_(circuit.random.fork(basename())),
      crossbar_(std::in_place, array, options().array, options().array.device.age_s, random_),
      drive_cycles_(cycles_for(options(), array.circuit.drive_time_s())),
      turn_cycles_(cycles_for(options(), turn_time_s(options(), array.circuit))),
      sum_cycles_(static_cast<Cycle>(bits_for(layout().row_tiles.size() - 1))),
      cells_(*this, "cells", array, random_),
      active_tiles_(add_signal("active_tiles", bits_for(layout().tiles()))),
      codes_(*this, "codes",
             {layout().row_tiles.size() * layout().converters_per_row_tile(),
              options().array.adc.bits,
              {.zero = array.zero_code}},
             true),
      accumulators_(*this, "accumulators",
                    {layout().columns,
                     format_of(array, options().array).bits,
                     {.zero = significance_of(layout()) * array.zero_code}}),
      gains_(*this, "gains", calibrate_gains(), gain_bits, {}, Medium::flip_flops,
             StateKind::gains),
      logic_(*this, accumulators_, layout().converters_per_row_tile(), 1,
             [this](std::size_t column) { return layout().converter_of(column); }),
      turns_of_all_(turns_when_all_are_read(layout())),
      reads_(circuit.slots) {
  const std::size_t tile_columns = layout().columns * layout().row_tiles.size();
  if (array.circuit.bias_charge_c > 0) add_parts(Item::amplifier, tile_columns);
  if (!options().array.adc.integrating) add_parts(Item::integrator, tile_columns);
  if (!array.binary_inputs) add_parts(Item::pulse_generator, layout().rows);
  add_parts(Item::converter, codes_.words());
  add_parts(Item::adder_bit,
            (codes_.words() - layout().converters_per_row_tile()) * accumulators_.width());
  ChipRecord& record = circuit.record;
  record.stuck += crossbar_->stuck();
  record.saturated_gains +=
      std::ranges::count(calibration_.gains, std::numeric_limits<std::uint16_t>::max());
  record.calibration_cycles =
      std::max(record.calibration_cycles, count_calibration(record.events[account::calibration]));
}

const std::vector<std::uint16_t>& PcmMatrix::calibrate_gains() {
  cells_.check_charge(static_cast<double>(array_.calibration_inputs.rows()),
                      array_.circuit.drive_time_s());
  calibration_ = calibrate(*crossbar_, options().array, random_);
  // This is the simulator's own look at the array, which costs the chip nothing.
  const ProductError error = measure_error(*crossbar_, calibration_.gains);
  if (error.squared_signal > 0) circuit().record.array_errors[basename()] = error;
  return calibration_.gains;
}

Cycle PcmMatrix::count_calibration(Counts& events) const {
  count_reads(events, calibration_.counts, calibration_.reads);
  const Range all{0, layout().columns};
  const Cycle read_cycles =
      drive_cycles_ + static_cast<Cycle>(layout().turns({&all, 1})) * turn_cycles_ + sum_cycles_;
  return static_cast<Cycle>(calibration_.reads) * read_cycles;
}

void PcmMatrix::count_reads(Counts& events, const ReadCounts& counts, std::size_t reads) const {
  const ReadCircuit& analog = array_.circuit;
  events[Item::cell] += counts.charge_ac;
  cells_.count_drive(events, counts.row_pulses, counts.cell_pulses);
  if (!array_.binary_inputs) {
    // The rows' generators serve all columns of tiles.
    events[Item::pulse_generator] +=
        reads * layout().rows * analog.pulses * (analog.serial ? 1 : array_.full_input);
  }
  events[Item::amplifier] += counts.conversions * std::llround(analog.bias_charge_c * 1e15);
  if (!options().array.adc.integrating)
    events[Item::integrator] += counts.conversions * analog.pulses;
  events[Item::converter] += counts.conversions;
  const std::size_t columns = counts.conversions / layout().row_tiles.size();
  events[Item::adder_bit] += (counts.conversions - columns) * accumulators_.width();
}

Cycle PcmMatrix::converted_at(const Read& read, std::size_t column) const {
  const bool reads_all = read.columns.front().size() == layout().columns;
  const auto turn = static_cast<Cycle>(reads_all ? turns_of_all_[column]
                                                 : layout().turn_of(read.columns, column));
  return read.convert_start + (turn + 1) * turn_cycles_;
}

std::size_t PcmMatrix::code_word(const Tap& tap) const {
  return tap.row_tile * layout().converters_per_row_tile() + layout().converter_of(tap.column);
}

/// The inputs as they stand when the drive ends.
std::span<const std::int16_t> PcmMatrix::drive_rows(Transaction& transaction,
                                                    const Operand& operand) {
  Read& read = reads_[transaction];
  if (operand.codes != nullptr) {
    const std::span<std::int16_t> codes = operand.codes->written(transaction);
    const std::vector<std::uint32_t> struck = operand.codes->struck_words(transaction);
    if (struck.empty()) return codes.first(layout().rows);
    read.inputs.assign(codes.begin(), codes.end());
    for (const std::size_t row : struck) {
      read.inputs[row] = operand.codes->read(transaction, row, read.convert_start);
    }
  } else if (!operand.repeats || !transaction.upsets.empty()) {
    std::vector<Word> struck;
    read.inputs.resize(round_up(layout().rows, 2));
    search_inputs(array_, operand.bits->read_all(transaction, read.convert_start, struck),
                  operand.bits->copies(), operand.bit_count(), read.inputs);
  }
  return std::span(read.inputs).first(layout().rows);
}

/// The conversions that an upset disturbs, or that the waveform shows.
void PcmMatrix::choose_taps(const Transaction& transaction, std::span<const std::int16_t> inputs) {
  Read& read = reads_[transaction];
  read.taps.clear();
  const auto tap_converter = [&](std::size_t word) {
    const std::size_t converter = word % layout().converters_per_row_tile();
    const std::size_t tile =
        converter / divide_up(layout().tile_columns, layout().columns_per_converter);
    const Range columns = block_of(tile, layout().tile_columns, layout().columns);
    for (std::size_t column = columns.begin; column < columns.end; ++column) {
      if (layout().converter_of(column) == converter && place_among(read.columns, column)) {
        read.taps.push_back({word / layout().converters_per_row_tile(), column});
      }
    }
  };
  if (circuit().tracer) tap_converter(layout().converter_of(read.columns.front().begin));
  if (transaction.upsets.empty()) return;

  for (const std::size_t word : codes_.struck_words(transaction)) tap_converter(word);
  for (const auto& [device, target, cycle] : cells_.rewritten(transaction, read.convert_start)) {
    if (!place_among(read.columns, device.column)) continue;
    read.taps.push_back({layout().row_tile_of(device.row), device.column,
                         static_cast<float>(inputs[device.row]) *
                             crossbar_->cells().shift_if_rewritten(device, target)});
  }
  std::ranges::stable_sort(read.taps, {},
                           [](const Tap& tap) { return std::pair{tap.column, tap.row_tile}; });
}

/// Passes the crossbar's codes through their registers, and stores the totals.
void PcmMatrix::accumulate(Transaction& transaction) {
  const Read& read = reads_[transaction];
  const std::span<float> totals = accumulators_.written(transaction);
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < read.taps.size(); ++i) {
    const Tap& tap = read.taps[i];
    if (i > 0 && read.taps[i - 1].column == tap.column &&
        read.taps[i - 1].row_tile == tap.row_tile) {
      continue;
    }
    // A code waits in its register for one cycle, and is then in the adder tree.
    const Cycle converted = converted_at(read, tap.column);
    const double level =
        codes_.pass(transaction, code_word(tap), double{tap.level}, converted, converted + 1);
    totals[tap.column] +=
        layout().row_tiles[tap.row_tile].significance * static_cast<float>(level - tap.level);
    // One ADC stands for all: that of the first selected column, in the first row of tiles.
    if (code_word(tap) == layout().converter_of(read.columns.front().begin)) {
      codes_.trace(transaction, tap.level, converted);
      shown.push_back(tap.column);
    }
  }
  const std::size_t columns = count_columns(read.columns);
  codes_.write(transaction, columns * layout().row_tiles.size());
  accumulators_.write(
      transaction, columns,
      [this, &read](std::size_t column) { return converted_at(read, column) + 1; }, shown);
}

void PcmMatrix::work(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) {
  for (const auto& [transaction, operand] : in) {
    Read& read = reads_[*transaction];
    read.columns = operand.columns;
    const Cycle start = spend(*transaction, phase::drive, drive_cycles_);
    read.convert_start = spend(*transaction, phase::convert,
                               static_cast<Cycle>(layout().turns(read.columns)) * turn_cycles_);
    const Cycle end = spend(*transaction, phase::sum, sum_cycles_);
    count_operations(operand);
    if (active_tiles_ == nullptr) continue;
    show(active_tiles_, *transaction, start,
         layout().row_tiles.size() * layout().column_tiles_touched(read.columns));
    show(active_tiles_, *transaction, end, 0);
  }

  std::vector<ArrayRead> reads(in.size());
  on_threads(in.size(), [&](std::size_t i) {
    const auto& [transaction, operand] = in[i];
    const std::span<const std::int16_t> inputs = drive_rows(*transaction, operand);
    choose_taps(*transaction, inputs);
    reads[i] = {transaction->number,
                operand.step,
                inputs,
                operand.columns,
                reads_[*transaction].taps,
                accumulators_.prepare(*transaction, round_up(layout().columns, panel_columns))};
  });
  cells_.check_charge(static_cast<double>(reads.size()), array_.circuit.drive_time_s());
  const ReadCounts counts = crossbar_->read(reads);
  for (std::size_t i = 0; i < in.size(); ++i) {
    accumulate(*in[i].transaction);
    out[i].value = {&accumulators_, &gains_, in[i].value.scale, in[i].value.columns};
  }
  count_reads(events(), counts, in.size());
  circuit().record.conversions += counts.conversions;
  circuit().record.clipped += counts.clipped;
}

void PcmMatrix::store(Writing columns) {
  if (!array_.target_for) MatrixUnit::store(columns);
  require(
      options().faults.cells == CellUpsets::immune,
      "upsets in cells that have been written again are not modelled; set faults.cells = immune");
  double age_s = crossbar_->cells().age_s();
  for (const ColumnValues& written : columns) age_s = std::max(age_s, written.mark.time_s);
  const StuckCounts before = crossbar_->stuck();
  if (!own_plan_) own_plan_ = array_;
  devices_set_ = rewrite_columns(*own_plan_, columns);
  crossbar_.emplace(*own_plan_, options().array, age_s, random_);
  gains_.replace(calibrate_gains());
  circuit().record.stuck +=
      {crossbar_->stuck().high - before.high, crossbar_->stuck().low - before.low};
}

void PcmMatrix::pay_for_writing(Transaction& transaction, Writing columns) {
  cells_.count_pulses(events(), columns.size() * layout().rows * layout().sides(), devices_set_);
  const double time_s = programming_time_s(options(), layout().row_tiles.front().rows.size());
  spend(transaction, phase::write, cycles_for(options(), time_s) + count_calibration(events()));
  gains_.count_writes(transaction, gains_.words());
  // The chip works out what the calibration should read from the new vectors.
  count(Item::adder_bit, calibration_.reads * columns.size() * layout().rows * gain_bits);
}

}  // namespace hdxbar::hw
