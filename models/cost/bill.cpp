#include "models/cost/bill.hpp"

#include <algorithm>

namespace hdxbar {
namespace {

template <class Weight>
double weighted_total(const Bill& bill, const Weight& weight) {
  double total = 0;
  for (const CostLine& row : bill) total += row.amount * weight(row.price);
  return total;
}

double share_of(const Bill& bill, Provenance best, Provenance worst) {
  const double part = weighted_total(bill, [&](const Price& price) {
    return best <= price.provenance && price.provenance <= worst ? 1 : 0;
  });
  return part == 0 ? 0 : part / total_of(bill);
}

}  // namespace

void add_bill(Bill& sum, const Bill& bill, double share) {
  for (const CostLine& line : bill) {
    auto own = std::ranges::find_if(sum, [&](const CostLine& other) {
      return other.component == line.component && other.item == line.item;
    });
    if (own == sum.end()) own = sum.insert(own, {line.component, line.item, 0, line.price});
    own->count += share * line.count;
    own->amount += share * line.amount;
    if (own->count > 0 && own->price.value != line.price.value)
      own->price.value = own->amount / own->count;
  }
}

double total_of(const Bill& bill) {
  return weighted_total(bill, [](const Price& /*price*/) { return 1; });
}

double low_total_of(const Bill& bill) {
  return weighted_total(bill, [](const Price& price) { return 1 / price.uncertainty; });
}

double high_total_of(const Bill& bill) {
  return weighted_total(bill, [](const Price& price) { return price.uncertainty; });
}

double unverified_share(const Bill& bill) {
  return share_of(bill, Provenance::recalled, Provenance::assumed);
}

double calibrated_share(const Bill& bill) {
  return share_of(bill, Provenance::calibrated, Provenance::calibrated);
}

}  // namespace hdxbar
