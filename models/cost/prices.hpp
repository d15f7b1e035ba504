// From counts to joules and square metres.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/cost/tally.hpp"
#include "models/options.hpp"

namespace hdxbar {

/// One row of a bill: `amount` is `count` times `price.value`.
struct CostLine {
  std::string component;
  std::string item;
  double count = 0;  ///< In coulombs for the energy of cells, and in seconds for leakage.
  Price price;
  double amount = 0;
};

using Bill = std::vector<CostLine>;

double total_of(const Bill& bill);
/// The share of the total whose prices are recalled or assumed.
double unverified_share(const Bill& bill);

/// The prices of one chip. Energy scales with the node and area with its square; converters,
/// devices and other entries without a node are not scaled.
class PriceList {
 public:
  PriceList(const HardwareOptions& options, const Tally& parts);

  const Bill& area() const { return area_; }
  double leakage_w() const { return leakage_.value; }

  /// The energy of one query, given the `events` of `queries` of them and the time `interval_s`
  /// from one to the next. Over that time it bears the leakage and its share of the upkeep.
  Bill energy_per_query(const Tally& events, double queries, double interval_s) const;

  /// The energy of all events of one component.
  double energy_j(const Tally& events, std::string_view component) const;
  /// The energy of all events that belong to queries: without upkeep and leakage.
  double query_energy_j(const Tally& events) const;

 private:
  double energy_j(Item item, std::uint64_t count) const;

  std::array<Price, item_names.size()> energy_;
  /// Occasions a second, for the components of upkeep.
  std::map<std::string_view, double> rates_hz_;
  Price leakage_;
  Bill area_;
};

}  // namespace hdxbar
