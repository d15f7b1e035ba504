#include "sim/blocks/input_buffer.hpp"

#include <algorithm>
#include <array>

namespace hdxbar::hw {
namespace {

constexpr std::size_t scale_bits = 32;

/// The identity rows of the item memory are read in a fixed order, so a symbol selects among the
/// others.
Shape symbols_shape(const BinaryEncoder& encoder, std::size_t steps) {
  const std::size_t channels = encoder.low.size();
  return {encoder.kind == EncoderKind::ngram ? encoder.ngram : channels * steps,
          bits_for(encoder.items.rows() - channels - 1)};
}

}  // namespace

FeatureBuffer::FeatureBuffer(const sc_core::sc_module_name& name, Circuit& circuit,
                             const ChipPlan& plan)
    : InputBuffer(name, circuit),
      encoder_(*plan.model->encoder.as<CosineEncoder>()),
      all_columns_{0, plan.dimensions()},
      full_code_(full_code(options().input_bits)),
      limit_(plan.input_limit),
      scale_(*this, "scale", scale_bits, {.step = 0}),
      features_(*this, "features",
                {encoder_.base.rows(), options().input_bits, {.zero = full_code_ + 1.0}}) {}

Operand FeatureBuffer::load(Transaction& transaction, const Request& request) {
  const std::size_t features = features_.words();
  std::vector<float> standard(features);
  standardise(encoder_, request.samples->features.row(request.index), standard);
  const float step = code_features(standard, full_code_, limit_,
                                   features_.prepare(transaction, round_up(features, 2)));
  const Cycle start = transaction.cycle;
  scale_.write(transaction, step, start + bus_cycles(options(), scale_bits));
  const auto arrival = [this, start](std::size_t feature) {
    return start + bus_cycles(options(), scale_bits + (feature + 1) * features_.width());
  };
  features_.write(transaction, features, arrival, std::array{features - 1});
  return {.codes = &features_, .scale = &scale_, .columns = {&all_columns_, 1}};
}

std::pair<std::size_t, std::size_t> FeatureBuffer::bits_of(const Operand& /*loaded*/) const {
  const std::size_t bits = scale_bits + features_.words() * features_.width();
  return {bits, bits};
}

SymbolBuffer::SymbolBuffer(const sc_core::sc_module_name& name, Circuit& circuit,
                           const ChipPlan& plan)
    : InputBuffer(name, circuit),
      encoder_(*plan.model->encoder.as<BinaryEncoder>()),
      symbols_(*this, "symbols", symbols_shape(encoder_, steps_of(*plan.model)), true),
      terms_(circuit.slots) {}

std::size_t SymbolBuffer::symbols_in(const Terms& terms) const {
  return terms.size() + (encoder_.kind == EncoderKind::ngram ? encoder_.ngram - 1 : 0);
}

Symbols SymbolBuffer::load(Transaction& transaction, const Request& request) {
  Terms& terms = terms_[transaction] = list_terms(encoder_, *request.samples, request.index);
  symbols_.write(transaction, symbols_in(terms));
  symbols_.trace(transaction,
                 static_cast<double>(terms.operands[terms.arity - 1] - encoder_.low.size()),
                 transaction.cycle + bus_cycles(options(), symbols_.words() * symbols_.width()));
  return {&symbols_, &terms, transaction.cycle};
}

std::pair<std::size_t, std::size_t> SymbolBuffer::bits_of(const Symbols& loaded) const {
  return {symbols_.words() * symbols_.width(), symbols_in(*loaded.terms) * symbols_.width()};
}

VectorBuffer::VectorBuffer(const sc_core::sc_module_name& name, Circuit& circuit,
                           const ChipPlan& plan)
    : InputBuffer(name, circuit), bits_(*this, "bits", plan.dimensions(), plan.query_code().bits) {}

Hypervector VectorBuffer::load(Transaction& transaction, const Request& request) {
  for (std::size_t plane = 0; plane < bits_.copies(); ++plane) {
    std::ranges::copy(request.encoded->plane(request.index, plane),
                      bits_.prepare(transaction, plane).begin());
    const auto arrival = [this, start = transaction.cycle](std::size_t bit) {
      return start + bus_cycles(options(), (bit + 1) * bits_.copies());
    };
    bits_.write(transaction, arrival, plane);
  }
  return {&bits_};
}

std::pair<std::size_t, std::size_t> VectorBuffer::bits_of(const Hypervector& /*loaded*/) const {
  const std::size_t bits = bits_.bits() * bits_.copies();
  return {bits, bits};
}

}  // namespace hdxbar::hw
