#include "hdc/exchange/array_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

std::vector<float> finite_floats(const Array& array, std::string_view name) {
  // Sums of such numbers over every dimension stay finite too.
  constexpr float limit = 1e30F;
  std::vector<float> values = array.floats();
  const auto bad = std::ranges::find_if(values, [](float x) { return !(std::abs(x) <= limit); });
  if (bad != values.end()) {
    throw InputError(
        fmt::format("array '{}' holds {}; it takes finite numbers up to {}", name, *bad, limit));
  }
  return values;
}

}  // namespace

const Array& ArrayReader::take(std::string_view name, const std::vector<std::size_t>& shape) {
  const auto found = arrays_.find(name);
  if (found == arrays_.end()) throw InputError(fmt::format("array '{}' is missing", name));
  taken_.emplace(name);
  const Array& array = found->second;
  const std::vector<std::size_t> actual = array.shape.empty() ? std::vector{1UL} : array.shape;
  if (!std::ranges::equal(actual, shape, [](std::size_t length, std::size_t wanted) {
        return wanted == any ? length > 0 : length == wanted;
      })) {
    std::vector<std::string> wanted(shape.size());
    std::ranges::transform(shape, wanted.begin(), [](std::size_t length) {
      return length == any ? "1 or more" : std::to_string(length);
    });
    throw InputError(fmt::format("array '{}' has the shape ({}), but should have ({})", name,
                                 fmt::join(array.shape, ", "), fmt::join(wanted, ", ")));
  }
  return array;
}

const Array& ArrayReader::take_numbers(std::string_view name,
                                       const std::vector<std::size_t>& shape) {
  const Array& array = take(name, shape);
  if (array.get_if<std::string>() != nullptr) {
    throw InputError(fmt::format("array '{}' holds text; it takes numbers", name));
  }
  return array;
}

Matrix<float> ArrayReader::matrix(std::string_view name, std::size_t columns) {
  const Array& array = take_numbers(name, {any, columns});
  Matrix<float> result(array.shape[0], array.shape[1]);
  std::ranges::copy(finite_floats(array, name), result.values().begin());
  return result;
}

std::vector<float> ArrayReader::floats(std::string_view name, std::size_t count) {
  return finite_floats(take_numbers(name, {count}), name);
}

std::vector<float> ArrayReader::floats(std::string_view name, std::size_t count, float fallback) {
  return has(name) ? floats(name, count) : std::vector<float>(count, fallback);
}

std::vector<double> ArrayReader::doubles(std::string_view name, std::size_t count) {
  std::vector<double> values(floats(name, count).size());  // Which checks that they are finite.
  const Array& array = take_numbers(name, {count});
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array.number(i);
  return values;
}

std::vector<std::int64_t> ArrayReader::integers(std::string_view name, std::size_t count,
                                                std::int64_t least, std::int64_t most) {
  const Array& array = take_numbers(name, {count});
  std::vector<std::int64_t> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = array.number(i);
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most)) {
      throw InputError(fmt::format("array '{}' holds {}; it takes whole numbers from {} to {}",
                                   name, value, least, most));
    }
    values[i] = static_cast<std::int64_t>(value);
  }
  return values;
}

std::size_t ArrayReader::integer(std::string_view name, std::int64_t least, std::int64_t most,
                                 std::size_t fallback) {
  return has(name) ? integers(name, 1, least, most)[0] : fallback;
}

BitMatrix ArrayReader::bits(std::string_view name, std::size_t dimensions, bool single_row) {
  const Array& array =
      take_numbers(name, single_row ? std::vector{dimensions} : std::vector{any, dimensions});
  const std::vector<float> values = array.floats();
  BitMatrix result(values.size() / dimensions, dimensions);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0 && values[i] != 1) {
      throw InputError(fmt::format("array '{}' holds {}; it takes 0 and 1", name, values[i]));
    }
    set_bit(result.row(i / dimensions), i % dimensions, values[i] == 1);
  }
  return result;
}

std::vector<std::string> ArrayReader::texts(std::string_view name, std::size_t count) {
  const Array& array = take(name, {count});
  if (const auto* strings = array.get_if<std::string>()) return *strings;
  std::vector<std::string> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = fmt::format("{}", array.number(i));
  return values;
}

void ArrayReader::finish() const {
  for (const auto& [name, array] : arrays_) {
    if (!taken_.contains(name)) {
      throw InputError(fmt::format("array '{}' is no part of such a model", name));
    }
  }
}

void check_ranges(std::span<const float> low, std::span<const float> high) {
  require(std::ranges::equal(low, high, std::less_equal()),
          "array 'low' must nowhere exceed 'high'");
}

}  // namespace hdxbar
