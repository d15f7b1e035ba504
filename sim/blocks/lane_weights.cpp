#include <algorithm>
#include <cmath>

#include "hdc/encoders/regenerated.hpp"
#include "sim/blocks/lane_matrix.hpp"
#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {

SramMatrix::SramMatrix(const sc_core::sc_module_name& name, Circuit& circuit, const LanePlan& plan)
    : LaneMatrix(name, circuit, plan),
      sram_(*this, "weights", weights().words, weights().per_word() * weights().code.bits(), {},
            Medium::sram) {
  add_parts(Item::sram_port, plan.lanes() * weights().code.bits());
}

void SramMatrix::fetch_weights(const Read& read) {
  const std::size_t words = weights().words_in_a_column();
  const std::span<const Range> columns = read.operand.columns;
  const std::size_t lookups =
      divide_up(count_columns(columns) * words * read.rows, weights().rows());
  for (const std::size_t word : sram_.scan(read.transaction, lookups)) {
    const std::optional<std::size_t> place = place_among(columns, word / words);
    if (!place) continue;
    const Cycle taken = taken_at(read, *place, word % words * weights().per_word());
    add_word_error(read, word / words, word % words, sram_.reread(read.transaction, word, taken));
  }
}

void SramMatrix::store(Writing columns) {
  // Other chips of the design share the planned weights.
  auto own = std::make_shared<DigitalWeights>(weights());
  Matrix<float> codes(own->rows(), panel_columns);
  const auto top = static_cast<float>(own->top);
  for (const auto& [column, values, mark] : columns) {
    own->codes.read(column / panel_columns, 0, codes.values(), 1);
    for (std::size_t row = 0; row < own->rows(); ++row) {
      const float value = std::clamp(values[row], own->unipolar ? 0.0F : -1.0F, 1.0F);
      codes(row, column % panel_columns) =
          own->unipolar ? std::nearbyint(value) : 2 * std::nearbyint((value + 1) * top / 2) - top;
    }
    own->codes.write(column / panel_columns, 0, codes.values(), 1);
    own->pack(column);
  }
  sram_.replace(own->words);
  plan_.weights = std::move(own);
}

void SramMatrix::pay_for_writing(Transaction& transaction, Writing columns) {
  sram_.count_writes(transaction, columns.size() * weights().words_in_a_column());
  spend(transaction, phase::write, static_cast<Cycle>(columns.size() * plan_.passes));
}

RegeneratedMatrix::RegeneratedMatrix(const sc_core::sc_module_name& name, Circuit& circuit,
                                     const LanePlan& plan)
    : LaneMatrix(name, circuit, plan),
      generators_(*this, "generators", {plan.copies * weights().words_in_a_column(), 32}, false) {
  add_parts(Item::gate, generators_.words() * generator_gates);
}

void RegeneratedMatrix::work(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) {
  LaneMatrix::work(in, out);
  count(Item::gate, in.size() * weights().words.size() * generator_gates);
}

void RegeneratedMatrix::fetch_weights(const Read& read) {
  const DigitalWeights& matrix = weights();
  const std::size_t words = matrix.words_in_a_column();
  generators_.write(read.transaction, matrix.words.size());
  for (const std::size_t generator : generators_.struck_words(read.transaction)) {
    const std::size_t word = generator % words;
    std::uint32_t error = 0;
    Cycle written = read.start;
    for (std::size_t column = generator / words; column < matrix.codes.columns();
         column += plan_.copies) {
      const std::uint32_t clean = matrix.words[column * words + word];
      const Cycle taken = taken_at(read, column, word * matrix.per_word());
      const std::uint32_t seen = generators_.pass(read.transaction, generator, clean ^ error,
                                                  std::exchange(written, taken), taken);
      add_word_error(read, column, word, seen);
      error = next_state(seen ^ clean);
    }
  }
}

}  // namespace hdxbar::hw
