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

/// Geometric between the priced resolutions, and continued beyond them as an assumption.
Price converter_price(const std::array<Price, 3>& priced, std::size_t bits, double node_m,
                      int power) {
  const std::size_t low = bits < priced_converter_bits[1] ? 0 : 1;
  Price first = scaled(priced[low], node_m, power);
  Price second = scaled(priced[low + 1], node_m, power);
  const double along =
      (static_cast<double>(bits) - static_cast<double>(priced_converter_bits[low])) /
      static_cast<double>(priced_converter_bits[low + 1] - priced_converter_bits[low]);
  if (along == 0) return first;
  if (along == 1) return second;
  const bool between = along > 0 && along < 1;
  return {
      std::pow(first.value, 1 - along) * std::pow(second.value, along), 0,
      between ? std::max(first.provenance, second.provenance) : Provenance::assumed,
      fmt::format("{} from the prices at {} and {} bits", between ? "interpolated" : "extrapolated",
                  priced_converter_bits[low], priced_converter_bits[low + 1])};
}

CostLine line(Component component, Item item, double count, const Price& price) {
  return {std::string(name_of(component, component_names)), std::string(name_of(item, item_names)),
          count, price, count * price.value};
}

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
  parts.for_each([&](Component component, Item item, std::uint64_t count) {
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

  rates_hz_[index(Component::calibration)] = per_second(options.array.calibration_interval_s);
  rates_hz_[index(Component::scrubbing)] = per_second(options.hardening.scrub_interval_s);
  rates_hz_[index(Component::programming)] = per_second(options.array.refresh_interval_s);
}

CostLine PriceList::energy_line(Component component, Item item, double count) const {
  return line(component, item, item == Item::cell ? count * 1e-18 : count, energy_[index(item)]);
}

Bill PriceList::energy_per_query(const Tally& events, double queries, double interval_s) const {
  Bill bill;
  events.for_each([&](Component component, Item item, std::uint64_t count) {
    const bool upkeep = component >= Component::calibration;
    const double share = upkeep ? rates_hz_[index(component)] * interval_s : 1 / queries;
    if (share > 0) bill.push_back(energy_line(component, item, static_cast<double>(count) * share));
  });
  bill.push_back({"leakage", "cmos", interval_s, leakage_, interval_s * leakage_.value});
  return bill;
}

double PriceList::energy_j(const Tally& events, Component component) const {
  double total = 0;
  for (std::size_t item = 0; item < item_names.size(); ++item) {
    const auto count = static_cast<double>(events(component, static_cast<Item>(item)));
    total += count * energy_[item].value * (item == index(Item::cell) ? 1e-18 : 1);
  }
  return total;
}

double PriceList::query_energy_j(const Tally& events) const {
  double total = 0;
  for (std::size_t component = 0; component < index(Component::calibration); ++component) {
    total += energy_j(events, static_cast<Component>(component));
  }
  return total;
}

}  // namespace hdxbar
