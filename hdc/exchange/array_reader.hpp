// Takes named arrays apart, and checks each as it goes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hdc/io/array.hpp"
#include "hdc/matrix.hpp"

namespace hdxbar {

/// Every method throws an InputError that names the array if it will not do.
class ArrayReader {
 public:
  /// Stands for an axis of any length but 0.
  static constexpr std::size_t any = 0;

  explicit ArrayReader(const NamedArrays& arrays) : arrays_(arrays) {}

  bool has(std::string_view name) const { return arrays_.contains(name); }

  /// Finite numbers.
  Matrix<float> matrix(std::string_view name, std::size_t columns);
  std::vector<float> floats(std::string_view name, std::size_t count);
  std::vector<double> doubles(std::string_view name, std::size_t count);
  /// `count` times `fallback` if there is no such array.
  std::vector<float> floats(std::string_view name, std::size_t count, float fallback);

  std::vector<std::int64_t> integers(std::string_view name, std::size_t count, std::int64_t least,
                                     std::int64_t most);
  std::size_t integer(std::string_view name, std::int64_t least, std::int64_t most,
                      std::size_t fallback);

  /// Zeros and ones, as a matrix or as a single row.
  BitMatrix bits(std::string_view name, std::size_t dimensions, bool single_row);

  /// Strings, or numbers written out.
  std::vector<std::string> texts(std::string_view name, std::size_t count);

  /// Refuses any array that was not asked for, since a misspelt one would silently do nothing.
  void finish() const;

 private:
  const Array& take(std::string_view name, const std::vector<std::size_t>& shape);
  const Array& take_numbers(std::string_view name, const std::vector<std::size_t>& shape);

  const NamedArrays& arrays_;
  std::set<std::string, std::less<>> taken_;
};

/// For the arrays `low` and `high`.
void check_ranges(std::span<const float> low, std::span<const float> high);

}  // namespace hdxbar
