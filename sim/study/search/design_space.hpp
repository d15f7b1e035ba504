// The designs that a search may visit. Each setting that it varies has a ladder of values.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/settings/settings.hpp"

namespace hdxbar::design_search {

/// A rung on each ladder.
using Design = std::vector<std::size_t>;

class DesignSpace {
 public:
  /// Around the given design, without the settings in search.keep and those that cannot act.
  /// hdc.encoder must have been resolved.
  explicit DesignSpace(Settings given);

  /// The given design.
  Design origin() const;
  /// The designs that differ in one setting: by one rung, or by any where rungs have no order.
  std::vector<Design> neighbours(const Design& design) const;

  /// The value of every key that varies, in the same order for all designs.
  std::vector<Assignment> describe(const Design& design) const;
  /// The settings with the design's values.
  Settings apply(Settings settings, const Design& design) const;

 private:
  struct Ladder {
    std::vector<std::vector<Assignment>> rungs;
    std::size_t origin = 0;
    bool ordered = true;
  };

  std::vector<Ladder> ladders_;
};

}  // namespace hdxbar::design_search
