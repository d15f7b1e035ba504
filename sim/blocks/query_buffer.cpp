#include "sim/blocks/query_buffer.hpp"

#include <algorithm>

#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {

QueryBuffer::QueryBuffer(const sc_core::sc_module_name& name, Circuit& circuit,
                         const ChipPlan& plan)
    : Filter(name, circuit),
      errors_(circuit.random.fork("query errors")),
      bits_(*this, "bits", plan.dimensions(), plan.query_code().bits),
      arrivals_(circuit.slots) {}

void QueryBuffer::add_errors(const Transaction& transaction, Range part, std::size_t plane) {
  std::vector<float> lots(part.end);
  (plane == 0 ? errors_ : errors_.fork(plane)).uniforms(transaction.number, lots);
  const std::span<Word> bits = bits_.prepare(transaction, plane);
  for (std::size_t bit = part.begin; bit < part.end; ++bit) {
    if (lots[bit] < options().faults.query_error_rate) flip_bit(bits, bit);
  }
}

void QueryBuffer::take_part(Transaction& transaction, const Hypervector& query) {
  const Range part = query.pass.dimensions(bits_.bits());
  const Cycle now = spend(transaction, phase::handover, 1) + 1;
  auto& arrivals = arrivals_[transaction];
  if (part.begin == 0) arrivals.clear();
  arrivals.emplace_back(part, now);
  const auto arrival = [&arrivals](std::size_t bit) {
    Cycle written = arrivals.back().second;
    for (const auto& [own, cycle] : arrivals) written = own.contains(bit) ? cycle : written;
    return written;
  };

  const std::size_t plane_words = bits_.words() / bits_.copies();
  const std::vector<std::uint32_t> struck = query.bits->struck_words(transaction);
  for (std::size_t plane = 0; plane < bits_.copies(); ++plane) {
    bits_.prepare_part(transaction, part, query.bits->written(transaction, plane), plane);
    for (const std::size_t word : struck) {
      if (word / plane_words != plane || !part.contains(word % plane_words * vector_word_bits))
        continue;
      query.bits->read_word(transaction, word, now, bits_.prepare(transaction, plane));
    }
    if (options().faults.query_error_rate > 0) add_errors(transaction, part, plane);
    bits_.write_part(transaction, part, arrival, plane);
    count_moves(part.size());
  }
}

void QueryBuffer::work(std::span<const Message<Hypervector>> in,
                       std::span<Message<Hypervector>> out) {
  for (std::size_t i = 0; i < in.size(); ++i) {
    take_part(*in[i].transaction, in[i].value);
    out[i].value = {&bits_, in[i].value.pass};
  }
}

VectorOutput::VectorOutput(const sc_core::sc_module_name& name, Circuit& circuit,
                           const ChipPlan& /*plan*/)
    : Filter(name, circuit), sent_(circuit.slots) {}

void VectorOutput::work(std::span<const Message<Hypervector>> in, std::span<Message<Reply>> out) {
  for (std::size_t i = 0; i < in.size(); ++i) {
    Transaction& transaction = *in[i].transaction;
    const VectorRegister& source = *in[i].value.bits;
    const std::size_t bits = source.bits() * source.copies();
    spend(transaction, phase::answer, bus_cycles(options(), bits));
    out[i].value = {.query = source.read_all(transaction, transaction.cycle, sent_[transaction])};
    count_moves(bits);
    watch(transaction);
  }
}

}  // namespace hdxbar::hw
