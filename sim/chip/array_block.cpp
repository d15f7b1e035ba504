#include "sim/chip/array_block.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "models/faults/cell_strikes.hpp"

namespace hdxbar {

std::optional<std::size_t> place_among(std::span<const Range> selected, std::size_t column) {
  std::size_t before = 0;
  for (const Range& range : selected) {
    if (range.contains(column)) return before + column - range.begin;
    before += range.size();
  }
  return std::nullopt;
}

ArrayBlock::ArrayBlock(const sc_core::sc_module_name& name, Fabric& shared, Component component,
                       const ArrayPlan& array)
    : Block(name, shared, component),
      random_(shared.random.fork(basename())),
      crossbar_(array, options().array, options().array.device.age_s, random_),
      drive_cycles_(plan().cycles_for(options().array.read_time_s)),
      turn_cycles_(plan().cycles_for(options().array.adc.time_s)),
      sum_cycles_(static_cast<Cycle>(bits_for(array.layout.row_tiles.size() - 1))),
      cells_(declare_array("cells", array)),
      active_tiles_(add_probe("active_tiles", bits_for(array.layout.tiles()))) {
  const ArrayLayout& layout = array.layout;
  for (const RowTile& tile : layout.row_tiles) significance_ += tile.significance;
  const std::size_t converters = layout.row_tiles.size() * layout.converters_per_row_tile();
  codes_ = declare("codes", converters, options().array.adc.bits);
  accumulators_ = declare("accumulators", layout.columns,
                          bits_for(std::llround(significance_ * array.top_code)));
  add_parts(Item::converter, converters);
  add_parts(Item::adder_bit, (converters - layout.converters_per_row_tile()) * total_bits());
  fabric.record.stuck += crossbar_.stuck();

  check_charge(layout, static_cast<double>(array.probes.rows()), options().array.read_time_s);
  const Calibration calibration = calibrate(crossbar_, options().array, random_);
  gains_ = calibration.gains;
  fabric.record.saturated_gains +=
      std::ranges::count(gains_, std::numeric_limits<std::uint16_t>::max());
  gain_table_ = declare("gains", gains_.size(), gain_bits, StateKind::lasting);
  count_reads(Component::calibration, calibration.counts, calibration.reads * layout.columns);
  const Range all{0, layout.columns};
  const Cycle read_cycles =
      drive_cycles_ + static_cast<Cycle>(layout.turns({&all, 1})) * turn_cycles_ + sum_cycles_;
  fabric.record.calibration_cycles = std::max(fabric.record.calibration_cycles,
                                              static_cast<Cycle>(calibration.reads) * read_cycles);
}

void ArrayBlock::count_reads(Component owner, const ReadCounts& counts, std::size_t columns) {
  Tally& events = fabric.record.events;
  events(owner, Item::cell) += counts.charge_ac;
  events(owner, Item::driver) += counts.row_pulses;
  events(owner, Item::converter) += counts.conversions;
  events(owner, Item::adder_bit) += (counts.conversions - columns) * total_bits();
}

Cycle ArrayBlock::converted_at(const Query& query, std::size_t column) const {
  const auto turn = static_cast<Cycle>(array().layout.turn_of(query.columns, column));
  return query.convert_start + (turn + 1) * turn_cycles_;
}

std::size_t ArrayBlock::code_word(const Tap& tap) const {
  const ArrayLayout& layout = array().layout;
  return tap.row_tile * layout.converters_per_row_tile() + layout.converter_of(tap.column);
}

std::vector<Tap> ArrayBlock::taps_for(const Query& query) const {
  const ArrayLayout& layout = array().layout;
  std::vector<Tap> taps;
  const auto tap_converter = [&](std::size_t word) {
    const std::size_t converter = word % layout.converters_per_row_tile();
    const std::size_t tile =
        converter / divide_up(layout.tile_columns, layout.columns_per_converter);
    const Range columns = block_of(tile, layout.tile_columns, layout.columns);
    for (std::size_t column = columns.begin; column < columns.end; ++column) {
      if (layout.converter_of(column) == converter && place_among(query.columns, column)) {
        taps.push_back({word / layout.converters_per_row_tile(), column});
      }
    }
  };
  if (fabric.trace.on) tap_converter(layout.converter_of(query.columns.front().begin));
  if (query.upsets.empty()) return taps;

  for (const std::size_t word : query.upsets.words(codes_.id)) tap_converter(word);
  for (const auto& [device, target, cycle] : rewritten_devices(
           array(), state_of(cells_), query.upsets.on(cells_.id), query.convert_start)) {
    if (!place_among(query.columns, device.column)) continue;
    taps.push_back({layout.row_tile_of(device.row), device.column,
                    static_cast<float>(query.inputs[device.row]) *
                        crossbar_.cells().shift_if_rewritten(device, target)});
  }
  std::ranges::stable_sort(taps, {},
                           [](const Tap& tap) { return std::pair{tap.column, tap.row_tile}; });
  return taps;
}

void ArrayBlock::read_codes(Query& query, std::span<const Tap> taps) const {
  const std::vector<std::uint32_t> struck = query.upsets.words(codes_.id);
  for (std::size_t i = 0; i < taps.size(); ++i) {
    const Tap& tap = taps[i];
    const bool repeated =
        i > 0 && taps[i - 1].column == tap.column && taps[i - 1].row_tile == tap.row_tile;
    if (repeated || !std::ranges::binary_search(struck, code_word(tap))) continue;
    // A code waits in its register for one cycle, and is then in the adder tree.
    const Cycle written = converted_at(query, tap.column);
    const double level = query.upsets.read_number(codes_.id, code_word(tap), tap.level, 1,
                                                  array().zero_code, {written, written + 1});
    query.totals[tap.column] +=
        array().layout.row_tiles[tap.row_tile].significance * static_cast<float>(level - tap.level);
  }
}

void ArrayBlock::show_read(const Query& query, std::span<const Tap> taps) {
  const ArrayLayout& layout = array().layout;
  show(active_tiles_, query.convert_start - drive_cycles_,
       layout.row_tiles.size() * layout.column_tiles_touched(query.columns));
  show(active_tiles_, query.cycle - sum_cycles_, 0);
  // One converter stands for all: that of the first selected column, in the first row of tiles.
  for (const Tap& tap : taps) {
    if (code_word(tap) != layout.converter_of(query.columns.front().begin)) continue;
    const Cycle converted = converted_at(query, tap.column);
    show(codes_.probe, converted, std::llround(tap.level + array().zero_code));
    show(accumulators_.probe, converted + sum_cycles_,
         std::llround(query.totals[tap.column] + significance_ * array().zero_code));
  }
}

void ArrayBlock::work(QueryBatch& batch) {
  const ArrayLayout& layout = array().layout;
  for (Query* query : batch.active) {
    spend(*query, Phase::drive, drive_cycles_);
    query->convert_start = query->cycle;
  }
  on_threads(batch, [this](Query& query) { present(query); });

  std::vector<ArrayRead> reads;
  reads.reserve(batch.active.size());
  std::vector<std::vector<Tap>> taps(batch.active.size());
  std::size_t columns = 0;
  for (Query* query : batch.active) {
    spend(*query, Phase::convert, static_cast<Cycle>(layout.turns(query->columns)) * turn_cycles_);
    spend(*query, Phase::sum, sum_cycles_);
    query->totals.resize(std::max(query->totals.size(), round_up(layout.columns, panel_columns)));
    taps[reads.size()] = taps_for(*query);
    reads.push_back({query->number, std::span(query->inputs).first(layout.rows), query->columns,
                     taps[reads.size()], query->totals});
    columns += count_columns(query->columns);
  }
  check_charge(layout, static_cast<double>(reads.size()), options().array.read_time_s);
  const ReadCounts counts = crossbar_.read(reads);
  for (std::size_t i = 0; i < taps.size(); ++i) {
    if (!taps[i].empty()) read_codes(*batch.active[i], taps[i]);
  }
  if (stepping()) show_read(*batch.active.front(), taps.front());

  count_reads(component(), counts, columns);
  count_writes(codes_, counts.conversions);
  count_writes(accumulators_, columns);
  count_lookups(gain_table_, gains_.size() > 1 ? columns : gains_.size() * reads.size());
  fabric.record.conversions += counts.conversions;
  fabric.record.clipped += counts.clipped;
}

float ArrayBlock::compensate(Query& query, Cycle start, std::size_t lanes) const {
  Upsets& upsets = query.upsets;
  const auto read_at = [&](std::size_t place) {
    return start + static_cast<Cycle>(place / lanes) + 1;
  };
  if (!upsets.empty()) {
    for (const std::size_t column : upsets.words(accumulators_.id)) {
      const std::optional<std::size_t> place = place_among(query.columns, column);
      if (!place) continue;
      query.totals[column] = static_cast<float>(upsets.read_number(
          accumulators_.id, column, query.totals[column], 1, significance_ * array().zero_code,
          {converted_at(query, column) + 1, read_at(*place)}));
    }
  }
  if (gains_.empty()) return 1;
  const bool global = gains_.size() == 1;
  const std::vector<std::uint32_t> struck =
      upsets.empty() ? std::vector<std::uint32_t>() : upsets.words(gain_table_.id);
  if (global && struck.empty()) return static_cast<float>(gains_[0] * gain_step);

  std::uint64_t gain = 0;
  Cycle last_read = query.last_compare;
  for_each_column(query.columns, [&](std::size_t place, std::size_t column) {
    if (!global) {
      gain = std::ranges::binary_search(struck, column)
                 ? upsets.read(gain_table_.id, column, gains_[column], {.read = read_at(place)})
                 : gains_[column];
    } else if (place % lanes == 0) {
      gain = upsets.read(gain_table_.id, 0, gains_[0], {long_ago, read_at(place), last_read});
      last_read = read_at(place);
    }
    query.totals[column] *= static_cast<float>(static_cast<double>(gain) * gain_step);
  });
  return 1;
}

}  // namespace hdxbar
