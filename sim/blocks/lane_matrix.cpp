#include "sim/blocks/lane_matrix.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "hdc/algebra/packed.hpp"
#include "hdc/parallel.hpp"
#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {
namespace {

/// No total has a greater magnitude.
std::uint64_t greatest_total(const LanePlan& plan) {
  return plan.weights->rows() * plan.weights->top * full_code(plan.input_bits);
}

/// A bit, a sign or a weight of three levels only gates or negates the other factor. Most adders of
/// a tree are in its first levels, so their mean width is a product's and one bit more.
Counts parts_of_lane(const DigitalWeights& weights, std::size_t input_bits) {
  const std::size_t weight_bits = bits_for(weights.top);
  const bool multiplies = weights.top > 2 && input_bits > 1;
  Counts lane;
  lane[multiplies ? Item::multiplier_bit : Item::gate] = weight_bits * input_bits;
  lane[Item::adder_bit] =
      (multiplies ? weight_bits + input_bits : std::max(weight_bits, input_bits)) + 1;
  if (multiplies) lane[Item::adder_bit] += (weights.code.fields - 1) * weights.code.field_bits;
  // A sparse weight is 0 unless the AND of its gate bits passes it.
  if (weights.code.gate_bits > 0) lane[Item::gate] += weights.code.gate_bits - 1 + weight_bits;
  return lane;
}

PanelMatrix vector_codes(const Cascade& cascade) {
  PanelMatrix codes(cascade.weights.columns(), cascade.weights.rows());
  for (std::size_t panel = 0; panel < codes.panels(); ++panel) {
    const Range vectors = block_of(panel, panel_columns, codes.columns());
    Matrix<float> values(codes.rows(), panel_columns);
    for (std::size_t v = vectors.begin; v < vectors.end; ++v) {
      for (std::size_t d = 0; d < codes.rows(); ++d)
        values(d, v - vectors.begin) = cascade.weights(v, d);
    }
    codes.write(panel, 0, values.values(), code_scale(cascade));
  }
  return codes;
}

constexpr std::array lane_items{Item::multiplier_bit, Item::gate, Item::adder_bit};

}  // namespace

DigitalWeights::DigitalWeights(PanelMatrix weights, std::size_t levels, bool is_unipolar)
    : codes(std::move(weights)),
      code{1, bits_for(levels - 1)},
      top(static_cast<int>(levels) - 1),
      unipolar(is_unipolar),
      words(codes.columns() * words_in_a_column()) {
  parallel_blocks(codes.columns(), panel_columns, [&](Range columns) {
    for (std::size_t column = columns.begin; column < columns.end; ++column) pack(column);
  });
}

DigitalWeights::DigitalWeights(const Cascade& cascade)
    : DigitalWeights(vector_codes(cascade), cascade.levels, cascade.unipolar) {}

DigitalWeights::DigitalWeights(PanelMatrix weights, LevelCode level_code,
                               std::vector<std::uint32_t> states)
    : codes(std::move(weights)), code(level_code), top(code.top()), words(std::move(states)) {}

void DigitalWeights::pack(std::size_t column) {
  for (std::size_t word = 0; word < words_in_a_column(); ++word) {
    const Range own = block_of(word, per_word(), rows());
    std::uint32_t packed = 0;
    for (std::size_t row = own.end; row-- > own.begin;) {
      packed =
          packed << code.bits() | (unipolar ? codes(row, column) : (codes(row, column) + top) / 2);
    }
    words[column * words_in_a_column() + word] = packed;
  }
}

LanePlan::LanePlan(std::shared_ptr<const DigitalWeights> matrix, std::size_t bits,
                   std::size_t lanes)
    : weights(std::move(matrix)),
      input_bits(bits),
      passes(divide_up(weights->rows(), lanes)),
      across(divide_up(weights->rows(), passes)),
      copies(std::clamp<std::size_t>(lanes / weights->rows(), 1, weights->codes.columns())) {}

TotalsFormat LanePlan::format(double unit) const {
  return {.columns = weights->codes.columns(),
          .bits = bits_for(2 * greatest_total(*this)),
          .unit = unit,
          .streamed = streams ? copies : 0};
}

LaneMatrix::LaneMatrix(const sc_core::sc_module_name& name, Circuit& circuit, const LanePlan& plan)
    : MatrixUnit(name, circuit, plan.weights->rows(), plan.weights->codes.columns()),
      plan_(plan),
      tree_cycles_(static_cast<Cycle>(std::bit_width(plan.across - 1))),
      lane_(parts_of_lane(weights(), plan.input_bits)),
      accumulators_(*this, "accumulators",
                    {plan.streams ? plan.copies : weights().codes.columns(),
                     plan.format(1).bits,
                     {.zero = static_cast<double>(greatest_total(plan))}}),
      logic_(*this, accumulators_, plan.copies, static_cast<Cycle>(plan.passes)),
      unpacked_(circuit.slots) {
  if (plan.borrows_lanes) return;
  for (const Item item : lane_items) add_parts(item, lane_[item] * plan.lanes());
}

Cycle LaneMatrix::taken_at(const Read& read, std::size_t place, std::size_t row) const {
  return read.start + static_cast<Cycle>(place / plan_.copies * plan_.passes + row / plan_.across) +
         1;
}

std::span<const std::int16_t> LaneMatrix::inputs_of(const Transaction& transaction,
                                                    const Operand& operand) {
  if (operand.codes != nullptr) return operand.codes->written(transaction);
  AlignedVector<std::int16_t>& inputs = unpacked_[transaction];
  if (!operand.repeats) {
    inputs.resize(round_up(weights().rows(), 2));
    unpack_codes(operand.bits->all_written(transaction), operand.bits->copies(),
                 weights().unipolar ? 0 : -1, std::span(inputs).first(weights().rows()));
  }
  return inputs;
}

void LaneMatrix::multiply(std::span<const Read> reads) const {
  constexpr std::size_t task_reads = 32;
  const PanelMatrix& codes = weights().codes;
  const std::size_t groups = divide_up(reads.size(), task_reads);
  parallel_blocks(codes.panels() * groups, 1, [&](Range task) {
    const std::size_t panel = task.begin / groups;
    const Range columns = block_of(panel, panel_columns, codes.columns());
    const auto touches = [&](Range own) {
      return own.begin < columns.end && columns.begin < own.end;
    };
    const Range group = block_of(task.begin % groups, task_reads, reads.size());
    std::array<const std::int16_t*, task_reads> inputs;
    std::array<float*, task_reads> totals;
    std::size_t count = 0;
    for (const Read& read : reads.subspan(group.begin, group.size())) {
      if (!std::ranges::any_of(read.operand.columns, touches)) continue;
      inputs[count] = read.inputs.data();
      totals[count++] = &read.totals[columns.begin];
    }
    if (count == 0) return;
    alignas(64) std::array<float, task_reads * panel_columns> sums;
    multiply_panel(codes, panel, {std::span(inputs).first(count), full_code(plan_.input_bits)},
                   {0, codes.rows()}, sums);
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(&sums[i * panel_columns], panel_columns, totals[i]);
    }
  });
}

/// The inputs are read anew for each turn, so an upset reaches only the later columns.
void LaneMatrix::add_input_errors(const Read& read) const {
  const Operand& operand = read.operand;
  const Storage* source = operand.codes;
  if (source == nullptr) source = operand.bits;
  std::vector<std::pair<std::size_t, int>> errors;  // By row.
  std::vector<Word> bits;
  const auto find_errors = [&](std::size_t word, std::size_t place) {
    errors.clear();
    if (operand.codes != nullptr) {
      const int seen = operand.codes->read(read.transaction, word, taken_at(read, place, word));
      errors.emplace_back(word, seen - read.inputs[word]);
      return;
    }
    const QueryCode code{operand.bits->copies()};
    const std::size_t plane_words = operand.bits->words() / code.bits;
    const std::size_t plane = word / plane_words;
    const std::size_t first = word % plane_words * vector_word_bits;
    if (first >= weights().rows()) return;
    bits.resize(padded_words(weights().rows()));
    const Range rows =
        operand.bits->read_word(read.transaction, word, taken_at(read, place, first), bits);
    const std::span<const Word> clean = operand.bits->written(read.transaction, plane);
    const int weight = weights().unipolar ? 1 : code.weight(plane);
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      const bool seen = test_bit(bits, row);
      if (seen != test_bit(clean, row)) errors.emplace_back(row, seen ? weight : -weight);
    }
  };
  for (const std::size_t word : source->struck_words(read.transaction)) {
    for_each_column(operand.columns, [&](std::size_t place, std::size_t column) {
      if (place % plan_.copies == 0) find_errors(word, place);
      for (const auto& [row, error] : errors) {
        read.totals[column] += static_cast<float>(error * weights().codes(row, column));
      }
    });
  }
}

void LaneMatrix::add_word_error(const Read& read, std::size_t column, std::size_t word,
                                std::uint32_t seen) const {
  const DigitalWeights& matrix = weights();
  const std::uint32_t clean = matrix.words[column * matrix.words_in_a_column() + word];
  const Range rows = block_of(word, matrix.per_word(), matrix.rows());
  int error = 0;
  for (std::size_t row = rows.begin; seen != clean && row < rows.end; ++row) {
    const std::size_t place = row - rows.begin;
    error += (matrix.code.level(seen, place) - matrix.code.level(clean, place)) * read.inputs[row];
  }
  read.totals[column] += static_cast<float>(error * matrix.level_step());
}

Totals LaneMatrix::keep_totals(const Read& read) {
  const std::span<const Range> columns = read.operand.columns;
  const auto passes = static_cast<Cycle>(plan_.passes);
  const ReadOrder order{read.start + tree_cycles_, plan_.copies, passes};
  // An accumulator holds a sum from the end of its column's first pass.
  const auto first_sum = [order, columns](std::size_t column) {
    return order.cycle_of(*place_among(columns, column)) - order.period + 1;
  };
  accumulators_.write(read.transaction, count_columns(columns) * plan_.passes, first_sum,
                      std::array{columns.back().end - 1});
  return {.sums = &accumulators_,
          .scale = read.operand.scale,
          .columns = columns,
          .streamed = plan_.streams ? std::optional(order) : std::nullopt};
}

void LaneMatrix::work(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) {
  std::vector<Read> reads;
  reads.reserve(in.size());
  for (const auto& [transaction, operand] : in) {
    const std::size_t columns = count_columns(operand.columns);
    const Cycle start = spend(*transaction, phase::multiply,
                              static_cast<Cycle>(divide_up(columns, plan_.copies) * plan_.passes));
    spend(*transaction, phase::sum, tree_cycles_);
    std::size_t rows = weights().rows();
    if (plan_.skips_zeros) {
      rows -= std::ranges::count(operand.codes->written(*transaction).first(rows), 0);
    }
    for (const Item item : lane_items) count(item, lane_[item] * columns * rows);
    count_operations(operand);
    reads.push_back(
        {.transaction = *transaction, .operand = operand, .start = start, .rows = rows});
  }
  on_threads(in.size(), [&](std::size_t i) {
    reads[i].inputs = inputs_of(reads[i].transaction, reads[i].operand);
    reads[i].totals =
        accumulators_.prepare(reads[i].transaction, weights().codes.panels() * panel_columns);
  });
  multiply(reads);
  on_threads(in.size(), [&](std::size_t i) {
    add_input_errors(reads[i]);
    fetch_weights(reads[i]);
    out[i].value = keep_totals(reads[i]);
  });
}

}  // namespace hdxbar::hw
