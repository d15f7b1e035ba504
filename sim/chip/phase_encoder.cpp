#include "sim/chip/phase_encoder.hpp"

#include <algorithm>
#include <cmath>

namespace hdxbar {
namespace {

/// Drawn phases fit 8 bits; imported ones keep the precision of a float.
std::size_t width_of(const std::vector<float>& phases) {
  const auto fits = [](float phase) { return phase * 256 == std::floor(phase * 256); };
  return std::ranges::all_of(phases, fits) ? 8 : 24;
}

}  // namespace

PhaseEncoder::PhaseEncoder(const sc_core::sc_module_name& name, Fabric& shared,
                           const FeatureBuffer& input, const AnalogItemMemory& memory)
    : Block(name, shared, Component::encoder),
      encoder_(*plan().model->encoder.as<CosineEncoder>()),
      input_(input),
      memory_(memory),
      lanes_(std::min(options().lanes, plan().dimensions())),
      phase_width_(width_of(encoder_.phase)),
      // A global gain is folded into the scale; gains for each column need a product of their own.
      multiplier_bits_(memory.total_bits() * gain_bits *
                       (options().array.compensation == Compensation::per_column ? 2 : 1)),
      phases_(declare("phases", plan().dimensions(), phase_width_, StateKind::lasting)),
      bits_(declare_vector("bits")) {
  add_parts(Item::multiplier_bit, lanes_ * multiplier_bits_);
  add_parts(Item::adder_bit, lanes_ * phase_width_);
  add_parts(Item::register_bit, encoder_.arc.size() * phase_width_);
}

float PhaseEncoder::read_scale(Query& query) const {
  if (query.upsets.empty()) return query.input_step;
  // The scale is read anew in each cycle, so an upset reaches only the later dimensions.
  const std::size_t dimensions = plan().dimensions();
  Cycle last_read = long_ago;
  for (std::size_t turn = 0; turn * lanes_ < dimensions; ++turn) {
    const Cycle now = query.bits_start + static_cast<Cycle>(turn) + 1;
    const float scale = input_.read_scale(query, now, std::exchange(last_read, now));
    if (scale == query.input_step) continue;
    const Range own = block_of(turn, lanes_, dimensions);
    for (std::size_t d = own.begin; d < own.end; ++d) query.totals[d] *= scale / query.input_step;
  }
  return query.input_step;
}

std::vector<float> PhaseEncoder::read_phases(Query& query) const {
  std::vector<float> phases;
  if (query.upsets.empty()) return phases;
  const double step = std::ldexp(1, -static_cast<int>(phase_width_));
  for (const std::size_t d : query.upsets.words(phases_.id)) {
    if (phases.empty()) phases = encoder_.phase;
    const Live live{.read = query.bits_start + static_cast<Cycle>(d / lanes_) + 1};
    phases[d] =
        static_cast<float>(query.upsets.read_number(phases_.id, d, phases[d], step, 0, live));
  }
  return phases;
}

void PhaseEncoder::encode(Query& query) const {
  const ArrayPlan& array = memory_.array();
  const double gain = memory_.compensate(query, query.bits_start, lanes_);
  const auto factor = static_cast<float>(read_scale(query) * gain * array.level * array.model_unit);
  const std::vector<float> struck_phases = read_phases(query);
  query.bits.resize(padded_words(plan().dimensions()));
  activate(encoder_, std::span(query.totals).first(plan().dimensions()), factor,
           struck_phases.empty() ? encoder_.phase : struck_phases, query.bits);
}

void PhaseEncoder::work(QueryBatch& batch) {
  const std::size_t dimensions = plan().dimensions();
  for (Query* query : batch.active) {
    query->bits_start =
        spend(*query, Phase::encode, static_cast<Cycle>(divide_up(dimensions, lanes_)));
    query->bits_per_cycle = lanes_;
  }
  on_threads(batch, [this](Query& query) { encode(query); });
  if (stepping()) show(bits_.probe, batch.active.front()->cycle, batch.active.front()->bits);

  const std::size_t queries = batch.active.size();
  count_moves(queries * dimensions * memory_.total_bits());
  count(Item::multiplier_bit, queries * dimensions * multiplier_bits_);
  count(Item::adder_bit, queries * dimensions * phase_width_);
  count(Item::gate, queries * encoder_.arc.size() * phase_width_);
  count_lookups(phases_, queries * dimensions);
  count_writes(bits_, queries * state_of(bits_).words);
}

}  // namespace hdxbar
