#include "workloads/narrowing.hpp"

#include <algorithm>

#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

/// A float has 24 bits. Below this share of the offset, a spread has fewer than 9 of them left.
constexpr double narrow_spread = 0x1p-15;
/// Below this share, fractions differ only by the rounding of doubles, as sums that should be 1 do.
constexpr double rounding_spread = 0x1p-46;

double median_of(std::vector<double>& values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// A quick and generous test on a few of the floats, which spares most columns a second reading.
bool may_need_origin(const Matrix<float>& numbers, std::size_t column) {
  const std::size_t step = divide_up(numbers.rows(), 64);
  std::vector<double> some;
  for (std::size_t row = 0; row < numbers.rows();) {
    const bool finite = std::isfinite(numbers(row, column));
    if (finite) some.push_back(numbers(row, column));
    row += finite ? step : 1;
  }
  const double median = median_of(some);
  for (double& value : some) value = std::abs(value - median);
  return median_of(some) < 16 * narrow_spread * std::abs(median);
}

double find_origin(std::size_t rows, std::size_t column, const NumberAt& number) {
  std::vector<double> values;
  for (std::size_t row = 0; row < rows; ++row) {
    if (const double value = number(row, column); std::isfinite(to_float(value))) {
      values.push_back(value);
    }
  }
  if (std::ranges::all_of(values, [](double value) { return to_float(value) == value; })) return 0;
  const double median = median_of(values);
  // The spread is the median distance among the different values, so that one which often recurs,
  // whether it is the median or a code far from it, counts once.
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  std::erase(values, median);
  if (values.empty()) return 0;
  for (double& value : values) value = std::abs(value - median);
  const double spread = median_of(values);
  const bool is_rounding = spread < 1 && spread < rounding_spread * std::abs(median);
  return spread < narrow_spread * std::abs(median) && !is_rounding ? median : 0;
}

}  // namespace

void take_off_origins(Records& records, const NumberAt& number, const Schema* schema) {
  Matrix<float>& numbers = records.numbers;
  records.origins.assign(numbers.columns(), 0);
  parallel_blocks(numbers.columns(), 16, [&](Range block) {
    for (std::size_t column = block.begin; column < block.end; ++column) {
      double& origin = records.origins[column];
      if (schema != nullptr) {
        if (column < schema->columns.size()) origin = schema->columns[column].origin;
      } else if (may_need_origin(numbers, column)) {
        origin = find_origin(numbers.rows(), column, number);
      }
      for (std::size_t row = 0; origin != 0 && row < numbers.rows(); ++row) {
        numbers(row, column) = to_float(number(row, column) - origin);
      }
    }
  });
}

}  // namespace hdxbar
