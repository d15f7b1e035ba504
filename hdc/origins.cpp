#include "hdc/origins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"

namespace hdxbar {

std::vector<double> feature_origins(const Schema& schema) {
  std::vector<double> origins;
  if (std::ranges::all_of(schema.columns, [](const Column& one) { return one.origin == 0; })) {
    return origins;
  }
  for (std::size_t step = 0; step < schema.window; ++step) {
    for (const Column& column : schema.columns) {
      origins.insert(origins.end(), std::max<std::size_t>(column.categories.size(), 1),
                     column.origin);
    }
  }
  return origins;
}

Matrix<float> less_origins(const Schema& schema, const Matrix<double>& measured) {
  const std::vector<double> origins = feature_origins(schema);
  require(origins.empty() || origins.size() == measured.columns(),
          fmt::format("the samples have {} features, but the model takes {}", measured.columns(),
                      origins.size()));
  Matrix<float> features(measured.rows(), measured.columns());
  for (std::size_t row = 0; row < features.rows(); ++row) {
    for (std::size_t i = 0; i < features.columns(); ++i) {
      features(row, i) = static_cast<float>(measured(row, i) - (origins.empty() ? 0 : origins[i]));
    }
  }
  return features;
}

bool still_has_origins(const Schema& schema, const Matrix<float>& features) {
  const std::vector<double> origins = feature_origins(schema);
  if (origins.empty() || origins.size() != features.columns()) return false;
  std::ptrdiff_t balance = 0;
  for (std::size_t row = 0; row < features.rows(); ++row) {
    for (std::size_t i = 0; i < origins.size(); ++i) {
      if (origins[i] == 0) continue;
      balance += std::abs(features(row, i) / origins[i] - 1) < 0.01 ? 1 : -1;
    }
  }
  return balance > 0;
}

}  // namespace hdxbar
