#include "sim/blocks/activation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "hdc/encoders/regenerated.hpp"
#include "hdc/simd/bits.hpp"
#include "hdc/simd/dense.hpp"
#include "models/array/compensation.hpp"
#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {
namespace {

constexpr std::array activation_items{Item::comparator_bit, Item::multiplier_bit, Item::adder_bit,
                                      Item::gate, Item::register_bit};
constexpr std::size_t dither_bits = 4;

}  // namespace

double activation_scale(std::size_t input_bits, std::size_t dimensions) {
  const double scale = full_code(input_bits) / static_cast<double>(dimensions);
  return scale >= 1 ? std::floor(scale) : scale;
}

Activation::Activation(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan,
                       const FactorizerOptions& network, double dither)
    : Filter(name, circuit),
      format_(plan.scores),
      dimensions_(static_cast<double>(plan.dimensions())),
      network_(network),
      scale_(activation_scale(options().input_bits, plan.dimensions())),
      lanes_(std::min(options().lanes, format_.columns)),
      dither_width_(static_cast<float>(dither * std::sqrt(12 * dimensions_) / format_.unit)),
      dither_(circuit.random.fork("dither")),
      codes_(*this, "codes", {format_.columns, options().input_bits - 1}),
      best_(*this, "best", bits_for(format_.columns - 1)),
      verdict_(*this, "verdict", 2),
      logic_(*this, codes_, 1) {
  // A global gain is folded into the thresholds and the scale.
  for_each_[Item::comparator_bit] = format_.bits;
  if (format_.gains == Compensation::per_column) {
    for_each_[Item::multiplier_bit] = format_.bits * gain_bits;
  }
  if (dither > 0) {
    for_each_[Item::adder_bit] = format_.bits;
    for_each_[Item::register_bit] = dither_bits;
    for_each_[Item::gate] = generator_gates * dither_bits / 32;
  }
  for_active_[Item::comparator_bit] = 2 * format_.bits;
  for_active_[Item::multiplier_bit] = format_.bits * gain_bits;
  for (const Item item : activation_items)
    add_parts(item, lanes_ * for_each_[item] + for_active_[item]);
}

std::size_t Activation::activate(Transaction& transaction, const Totals& totals, Cycle start) {
  const auto [padded, gain] = totals.read(transaction, {start, lanes_});
  const std::span<float> values = padded.first(format_.columns);
  if (dither_width_ > 0) {
    thread_local std::vector<float> lots;
    lots.resize(values.size());
    dither_.fork(start).uniforms(transaction.number, lots);
    add_scaled(values, dither_width_, lots.data(), values.data());
  }
  const double middle = dither_width_ / 2;
  const double unit = format_.unit * gain;
  thread_local std::vector<Word> active;
  active.resize(padded_words(values.size()));
  compare_values(values, static_cast<float>(network_.threshold * dimensions_ / unit + middle),
                 active);

  const std::span<std::int16_t> codes = codes_.prepare(transaction, round_up(values.size(), 2));
  std::ranges::fill(codes, 0);
  const double full = full_code(options().input_bits);
  std::size_t count = 0;
  std::size_t best = 0;
  for (std::size_t word = 0; word < active.size(); ++word) {
    for (Word left = active[word]; left != 0; left &= left - 1) {
      const std::size_t column = word * word_bits + std::countr_zero(left);
      codes[column] = static_cast<std::int16_t>(
          std::lrint(std::min((values[column] - middle) * unit * scale_, full)));
      if (count++ == 0 || values[column] > values[best]) best = column;
    }
  }
  const bool converged = (values[best] - middle) * unit > network_.convergence * dimensions_;
  const Verdict found = converged ? Verdict::converged : Verdict::searching;
  const Cycle end = transaction.cycle + static_cast<Cycle>(count);
  // Each code is cleared again after its use.
  codes_.write(
      transaction, 2 * count, [end](std::size_t /*column*/) { return end; }, std::array{best});
  best_.write(transaction, best, end);
  verdict_.write(transaction, static_cast<std::size_t>(count == 0 ? Verdict::none_active : found),
                 end);
  return count;
}

void Activation::work(std::span<const Message<Totals>> in, std::span<Message<Activations>> out) {
  const auto turns = static_cast<Cycle>(divide_up(format_.columns, lanes_));
  for (const auto& message : in) spend(*message.transaction, phase::threshold, turns);
  std::vector<std::size_t> counts(in.size());
  on_threads(in.size(), [&](std::size_t i) {
    counts[i] = activate(*in[i].transaction, in[i].value, in[i].transaction->cycle - turns);
  });
  std::size_t active = 0;
  for (std::size_t i = 0; i < in.size(); ++i) {
    spend(*in[i].transaction, phase::compare, static_cast<Cycle>(counts[i]));
    out[i].value = {&codes_, &best_, &verdict_};
    active += counts[i];
  }
  for (const Item item : activation_items) {
    count(item, in.size() * format_.columns * for_each_[item] + active * for_active_[item]);
  }
  // The lanes lie beside the columns, so only active similarities travel.
  count_moves(active * (codes_.width() + best_.width()));
}

}  // namespace hdxbar::hw
