#include "models/cost/prices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/options.hpp"

namespace hdxbar {
namespace {

template <class Enum>
constexpr std::size_t index(Enum value) {
  return static_cast<std::size_t>(value);
}

Price scaled(Price price, double node_m, int power) {
  if (price.node_m == 0 || price.node_m == node_m) return price;
  price.value *= std::pow(node_m / price.node_m, power);
  price.source += fmt::format("; scaled from {:g} nm", price.node_m * 1e9);
  price.node_m = node_m;
  return price;
}

/// Geometric between the priced resolutions. Beyond them, each bit is assumed to double the price,
/// as under Walden's figure of merit.
Price converter_price(const std::array<Price, 3>& priced, std::size_t bits, double node_m,
                      int power) {
  const std::size_t held =
      std::clamp(bits, priced_converter_bits.front(), priced_converter_bits.back());
  const std::size_t step = (held - priced_converter_bits.front()) / 2;
  Price price = scaled(priced[step], node_m, power);
  if (bits != held) {
    return {std::ldexp(price.value, static_cast<int>(bits) - static_cast<int>(held)), 0,
            Provenance::assumed,
            fmt::format("the price at {} bits, with a factor of 2 for each bit", held)};
  }
  if (bits == priced_converter_bits[step]) return price;
  const Price above = scaled(priced[step + 1], node_m, power);
  return {std::sqrt(price.value * above.value), 0, std::max(price.provenance, above.provenance),
          fmt::format("the geometric mean of the prices at {} and {} bits", bits - 1, bits + 1)};
}

CostLine line(const std::string& component, Item item, double count, const Price& price) {
  return {component, std::string(name_of(item, item_names)), count, price, count * price.value};
}

/// Charge is counted in attocoulombs, and priced by the coulomb.
double unit_of(Item item) { return item == Item::cell ? 1e-18 : 1; }

double per_second(double interval_s) { return interval_s > 0 ? 1 / interval_s : 0; }

}  // namespace

double total_of(const Bill& bill) {
  double total = 0;
  for (const CostLine& row : bill) total += row.amount;
  return total;
}

double unverified_share(const Bill& bill) {
  double weak = 0;
  for (const CostLine& row : bill) {
    const Provenance known = row.price.provenance;
    if (known == Provenance::recalled || known == Provenance::assumed) weak += row.amount;
  }
  return weak == 0 ? 0 : weak / total_of(bill);
}

PriceList::PriceList(const HardwareOptions& options, const Tally& parts) {
  const Technology& technology = options.technology;
  const std::size_t bits = options.array.adc.bits;
  const double node_m = technology.node_m;

  double cmos_m2 = 0;
  parts.for_each([&](const std::string& component, Item item, std::uint64_t count) {
    const Price price = item == Item::converter
                            ? converter_price(technology.converter_area_m2, bits, node_m, 2)
                            : scaled(technology.area_m2[index(item)], node_m, 2);
    area_.push_back(line(component, item, static_cast<double>(count), price));
    if (item != Item::cell) cmos_m2 += area_.back().amount;
  });

  std::ranges::transform(technology.energy_j, energy_.begin(),
                         [&](const Price& price) { return scaled(price, node_m, 1); });
  energy_[index(Item::converter)] = converter_price(technology.converter_energy_j, bits, node_m, 1);
  energy_[index(Item::cell)] = {options.array.read_voltage_v, 0, Provenance::simulated,
                                "array.read_voltage times the conducted charge"};
  // A bit that moves between blocks travels half the side of a square chip.
  energy_[index(Item::wire_bit)].value *= std::sqrt(total_of(area_)) / 2;
  leakage_ = technology.leakage_w;
  leakage_.value *= cmos_m2 / 1e-6;

  rates_hz_ = {{account::calibration, per_second(options.array.calibration_interval_s)},
               {account::scrubbing, per_second(options.hardening.scrub_interval_s)},
               {account::programming, per_second(options.array.refresh_interval_s)}};
}

double PriceList::energy_j(Item item, std::uint64_t count) const {
  return static_cast<double>(count) * energy_[index(item)].value * unit_of(item);
}

Bill PriceList::energy_per_query(const Tally& events, double queries, double interval_s) const {
  Bill bill;
  events.for_each([&](const std::string& component, Item item, std::uint64_t count) {
    const double share =
        account::is_upkeep(component) ? rates_hz_.at(component) * interval_s : 1 / queries;
    if (share == 0) return;
    bill.push_back(line(component, item, static_cast<double>(count) * share * unit_of(item),
                        energy_[index(item)]));
  });
  bill.push_back({"leakage", "cmos", interval_s, leakage_, interval_s * leakage_.value});
  return bill;
}

double PriceList::energy_j(const Tally& events, std::string_view component) const {
  double total = 0;
  events.for_each([&](const std::string& name, Item item, std::uint64_t count) {
    if (name == component) total += energy_j(item, count);
  });
  return total;
}

double PriceList::query_energy_j(const Tally& events) const {
  double total = 0;
  events.for_each([&](const std::string& name, Item item, std::uint64_t count) {
    if (!account::is_upkeep(name)) total += energy_j(item, count);
  });
  return total;
}

}  // namespace hdxbar
