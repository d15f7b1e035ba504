#include "models/faults/strike.hpp"

#include <algorithm>
#include <bit>

namespace hdxbar {

StoredWord footprint(const Strike& strike, const State& state) {
  const auto widths = part_widths(state.protection, state.width);
  std::size_t part = 0;
  std::size_t bit = strike.bit;
  while (bit >= widths.at(part)) bit -= widths[part++];
  const std::size_t size = std::min<std::size_t>(strike.size, widths[part] - bit);
  StoredWord mask{};
  mask[part] = ((std::uint64_t{1} << size) - 1) << bit;
  return mask;
}

bool outlasts_query(const Strike& strike, const State& state) {
  return strike.kind == StrikeKind::permanent ||
         (strike.kind == StrikeKind::flip && state.kind != StateKind::per_query);
}

bool caught_at_once(const Strike& strike, const State& state) {
  return state.kind == StateKind::lasting && state.protection == Protection::parity &&
         strike.kind == StrikeKind::flip && bits_covered(strike, state) % 2 == 1;
}

bool is_persistent(const Strike& strike, const State& state) {
  return outlasts_query(strike, state) && !caught_at_once(strike, state);
}

bool is_scrubbed(const Strike& strike, const State& state) {
  return strike.kind == StrikeKind::flip && state.is_cmos();
}

bool goes_undetected(const Strike& strike, const State& state) {
  // The codes are linear, so what they make of an error does not depend on the value.
  const Recovered recovered = recover(state.protection, state.width, footprint(strike, state));
  return recovered.value != 0 && !recovered.detected;
}

std::size_t bits_covered(const Strike& strike, const State& state) {
  const StoredWord mask = footprint(strike, state);
  return std::popcount(mask[0] | mask[1] | mask[2]);
}

StrikeSampler::StrikeSampler(const StateTable& state, const FaultOptions& options)
    : state_(state), options_(options) {
  for (const State& target : state) {
    ends_.push_back(bits() + (lists_target(options.targets, target.name) ? target.bits() : 0));
  }
}

Strike StrikeSampler::draw(const RandomStream& random) const {
  const std::uint64_t place = random.below(0, bits());
  const auto target = static_cast<StateId>(std::ranges::upper_bound(ends_, place) - ends_.begin());
  return draw(random, target, place % state_[target].stored_width());
}

Strike StrikeSampler::draw(const RandomStream& random, StateId target, std::size_t bit) const {
  const State& state = state_[target];
  Strike strike{.target = target,
                .word = static_cast<std::uint32_t>(random.below(1, state.words)),
                .bit = static_cast<std::uint8_t>(bit)};
  const double lot = state.is_cmos() ? random.uniform(2) : 1;
  if (lot < options_.permanent) {
    strike.kind = StrikeKind::permanent;
  } else if (lot < options_.permanent + options_.transient) {
    strike.kind = StrikeKind::transient;
  } else if (lot < options_.permanent + options_.transient + options_.multi_bit) {
    strike.size = static_cast<std::uint8_t>(options_.multi_bit_size);
  }
  if (strike.kind == StrikeKind::permanent || state.kind == StateKind::write_drivers) {
    strike.detail = static_cast<std::uint32_t>(random.bits(3));
  }
  return strike;
}

}  // namespace hdxbar
