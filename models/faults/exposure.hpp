// A chip under a steady rain of upsets, which pile up in its lasting state from query to query.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "hdc/random.hpp"
#include "models/faults/strike.hpp"
#include "models/faults/upsets.hpp"

namespace hdxbar {

class Exposure {
 public:
  /// A query that takes `typical_cycles` meets options.upsets_per_query on average.
  /// The table must outlive the exposure, and the exposure the upsets that it gives.
  Exposure(const StateTable& state, const FaultOptions& options, double typical_cycles,
           const RandomStream& random);

  /// The upsets of the next query. `number` addresses them.
  Upsets next_query(std::uint64_t number);
  /// The upsets of a further attempt at a query; `attempt` counts from 1.
  Upsets retry(const Upsets& before, std::uint64_t number, std::uint64_t attempt) const;

  /// Has all later queries meet a strike.
  void remember(const Strike& strike);
  /// Rewrites all lasting CMOS state.
  void scrub();

 private:
  std::optional<StrikeProcess> passing(std::uint64_t number, std::uint64_t attempt) const;

  const StateTable& state_;
  StrikeSampler sampler_;
  double typical_cycles_;
  double per_cycle_;
  RandomStream random_;
  /// By target, word, bit, kind and detail.
  std::map<std::tuple<StateId, std::uint32_t, std::uint8_t, StrikeKind, std::uint32_t>, Strike>
      damage_;
  PersistentStrikes persistent_;  ///< A copy of the damage that queries share; null if out of date.
};

}  // namespace hdxbar
