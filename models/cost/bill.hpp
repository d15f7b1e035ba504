// Counts times prices, line by line.
#pragma once

#include <string>
#include <vector>

#include "models/cost/technology.hpp"

namespace hdxbar {

/// One row of a bill: `amount` is `count` times `price.value`.
struct CostLine {
  std::string component;
  std::string item;
  /// In coulombs for the energy of cells and amplifiers, and in seconds for leakage.
  double count = 0;
  Price price;
  double amount = 0;
};

using Bill = std::vector<CostLine>;

inline CostLine cost_line(std::string component, std::string item, double count, Price price) {
  const double amount = count * price.value;
  return {std::move(component), std::move(item), count, std::move(price), amount};
}

/// Adds a share of a bill to a sum, line by line. Where their prices differ, the sum has the mean.
void add_bill(Bill& sum, const Bill& bill, double share = 1);

double total_of(const Bill& bill);
/// The totals if every price is at the low end of its uncertainty, and if at the high end.
double low_total_of(const Bill& bill);
double high_total_of(const Bill& bill);
/// The share of the total whose prices are recalled or assumed.
double unverified_share(const Bill& bill);
double calibrated_share(const Bill& bill);

}  // namespace hdxbar
