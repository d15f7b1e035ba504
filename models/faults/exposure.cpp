#include "models/faults/exposure.hpp"

namespace hdxbar {

Exposure::Exposure(const StateTable& state, const FaultOptions& options, double typical_cycles,
                   const RandomStream& random)
    : state_(state),
      sampler_(state, options),
      typical_cycles_(typical_cycles),
      per_cycle_(typical_cycles > 0 && sampler_.bits() > 0
                     ? options.upsets_per_query / typical_cycles
                     : 0),
      random_(random) {}

std::optional<StrikeProcess> Exposure::passing(std::uint64_t number, std::uint64_t attempt) const {
  if (per_cycle_ == 0) return std::nullopt;
  return StrikeProcess(sampler_, per_cycle_, random_.fork("passing").fork(number).fork(attempt));
}

Upsets Exposure::retry(const Upsets& before, std::uint64_t number, std::uint64_t attempt) const {
  return before.again(passing(number, attempt));
}

Upsets Exposure::next_query(std::uint64_t number) {
  if (per_cycle_ == 0 && damage_.empty()) return Upsets(state_);
  if (!persistent_) {
    auto persistent = std::make_shared<std::vector<Strike>>();
    persistent->reserve(damage_.size());
    for (const auto& [key, single] : damage_) persistent->push_back(single);
    persistent_ = persistent;
  }
  Upsets upsets(state_, persistent_, passing(number, 0));
  if (per_cycle_ == 0) return upsets;
  // Strikes that later queries will meet are drawn ahead, over a typical query's time. They then
  // do not depend on how queries are batched or overlapped.
  StrikeProcess lasting(sampler_, per_cycle_, random_.fork("lasting").fork(number));
  while (const std::optional<Strike> strike = lasting.next(typical_cycles_)) {
    const State& state = state_[strike->target];
    if (!outlasts_query(*strike, state)) continue;
    upsets.add(*strike);
    if (!caught_at_once(*strike, state)) remember(*strike);
  }
  return upsets;
}

void Exposure::remember(const Strike& strike) {
  Strike single = strike;
  single.size = 1;
  single.cycle = long_ago;
  for (std::size_t left = bits_covered(strike, state_[strike.target]); left > 0; --left) {
    const auto [place, fresh] = damage_.try_emplace(
        {single.target, single.word, single.bit, single.kind, single.detail}, single);
    // A second flip of the same bit undoes the first.
    if (!fresh && single.kind == StrikeKind::flip) damage_.erase(place);
    ++single.bit;
  }
  persistent_ = nullptr;
}

void Exposure::scrub() {
  std::erase_if(damage_, [&](const auto& entry) {
    return is_scrubbed(entry.second, state_[entry.second.target]);
  });
  persistent_ = nullptr;
}

}  // namespace hdxbar
