#include "sim/chip/input_buffer.hpp"

#include <algorithm>
#include <bit>

namespace hdxbar {
namespace {

constexpr std::size_t scale_bits = 32;

}  // namespace

InputBuffer::InputBuffer(const sc_core::sc_module_name& name, Fabric& shared)
    : Block(name, shared, Component::input_buffer) {}

void InputBuffer::work(QueryBatch& batch) {
  on_threads(batch, [this](Query& query) { receive(query); });
  for (Query* query : batch.active) {
    spend(*query, Phase::scrub, query->scrub_cycles);
    query->load_start = query->cycle;
    load(*query);
  }
}

FeatureBuffer::FeatureBuffer(const sc_core::sc_module_name& name, Fabric& shared)
    : InputBuffer(name, shared),
      encoder_(*plan().model->encoder.as<CosineEncoder>()),
      scale_(declare("scale", 1, scale_bits)),
      features_(declare("features", encoder_.base.rows(), options().input_bits)) {}

void FeatureBuffer::receive(Query& query) const {
  const std::size_t features = encoder_.base.rows();
  std::vector<float> standard(features);
  standardise(encoder_, query.samples->features.row(query.sample), standard);
  query.inputs.resize(std::max(query.inputs.size(), round_up(features, 2)));
  query.input_step = quantise(standard, plan().item_arrays.front().full_input, query.inputs);
}

void FeatureBuffer::load(Query& query) {
  const std::size_t features = encoder_.base.rows();
  const std::size_t bits = scale_bits + features * options().input_bits;
  spend(query, Phase::load, plan().bus_cycles(bits));
  count_moves(bits);
  count_writes(scale_, 1);
  count_writes(features_, features);
  if (!stepping()) return;
  show(scale_.probe, query.load_start + plan().bus_cycles(scale_bits),
       std::bit_cast<std::uint32_t>(query.input_step));
  show(features_.probe, query.cycle, query.inputs[features - 1]);
}

void FeatureBuffer::read_features(Query& query, Cycle now) const {
  if (query.upsets.empty()) return;
  const std::size_t width = options().input_bits;
  const double zero = plan().item_arrays.front().full_input + 1;
  for (const std::size_t feature : query.upsets.words(features_.id)) {
    const Cycle written = query.load_start + plan().bus_cycles(scale_bits + (feature + 1) * width);
    query.inputs[feature] = static_cast<std::int16_t>(query.upsets.read_number(
        features_.id, feature, query.inputs[feature], 1, zero, {written, now}));
  }
}

float FeatureBuffer::read_scale(Query& query, Cycle now, Cycle last_read) const {
  const Live live{query.load_start + plan().bus_cycles(scale_bits), now, last_read};
  return std::bit_cast<float>(static_cast<std::uint32_t>(
      query.upsets.read(scale_.id, 0, std::bit_cast<std::uint32_t>(query.input_step), live)));
}

SymbolBuffer::SymbolBuffer(const sc_core::sc_module_name& name, Fabric& shared)
    : InputBuffer(name, shared),
      encoder_(*plan().model->encoder.as<BinaryEncoder>()),
      text_(encoder_.kind == EncoderKind::ngram),
      first_row_(encoder_.low.size()),
      symbols_(declare("symbols", text_ ? encoder_.ngram : first_row_ * steps_of(*plan().model),
                       bits_for(encoder_.items.rows() - first_row_ - 1))) {}

void SymbolBuffer::receive(Query& query) const {
  query.terms = list_terms(encoder_, *query.samples, query.sample);
}

void SymbolBuffer::load(Query& query) {
  const State& buffer = state_of(symbols_);
  const std::size_t symbols = query.terms.size() + (text_ ? encoder_.ngram - 1 : 0);
  spend(query, Phase::load, plan().bus_cycles(buffer.words * buffer.width));
  count_moves(symbols * buffer.width);
  count_writes(symbols_, symbols);
  if (stepping()) {
    show(symbols_.probe, query.cycle, query.terms.operands[query.terms.arity - 1] - first_row_);
  }
}

void SymbolBuffer::read_symbols(Query& query,
                                const std::function<Cycle(std::size_t)>& start_of_read) const {
  const std::vector<std::uint32_t> struck = query.upsets.words(symbols_.id);
  if (struck.empty()) return;
  const std::size_t arity = query.terms.arity;
  const std::size_t width = state_of(symbols_).width;
  std::vector<Cycle> last_reads(state_of(symbols_).words, long_ago);
  for (std::size_t read = 0; read < query.terms.operands.size(); ++read) {
    std::uint32_t& row = query.terms.operands[read];
    const std::size_t symbol = read / arity + (text_ ? read % arity : 0);
    const std::size_t word = symbol % last_reads.size();
    if (row < first_row_ || !std::ranges::binary_search(struck, word)) continue;
    // A streamed symbol arrives with the first n-gram that needs it.
    const Cycle written = symbol == word ? query.load_start + plan().bus_cycles((word + 1) * width)
                                         : start_of_read((symbol + 1 - arity) * arity);
    const Live live{written, start_of_read(read) + 1, last_reads[word]};
    last_reads[word] = live.read;
    const std::uint64_t seen =
        first_row_ + query.upsets.read(symbols_.id, word, row - first_row_, live);
    if (seen < encoder_.items.rows()) {
      row = static_cast<std::uint32_t>(seen);
    } else {
      query.fail(Ending::error);
    }
  }
}

VectorBuffer::VectorBuffer(const sc_core::sc_module_name& name, Fabric& shared)
    : InputBuffer(name, shared), bits_(declare_vector("bits")) {}

void VectorBuffer::receive(Query& query) const {
  const std::span<const Word> bits = query.encoded->row(query.sample);
  query.bits.assign(bits.begin(), bits.end());
}

void VectorBuffer::load(Query& query) {
  query.bits_start = spend(query, Phase::load, plan().bus_cycles(plan().dimensions()));
  query.bits_per_cycle = options().bus_bits;
  count_moves(plan().dimensions());
  count_writes(bits_, state_of(bits_).words);
  if (stepping()) show(bits_.probe, query.cycle, query.bits);
}

}  // namespace hdxbar
