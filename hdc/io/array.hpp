// An array of any shape and element type, as NumPy, MATLAB and IDX files hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace hdxbar {

struct Array {
  template <class... T>
  using VectorOfAny = std::variant<std::vector<T>...>;
  using Values =
      VectorOfAny<float, double, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                  std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::string>;

  std::vector<std::size_t> shape;  ///< Empty for a single value.
  Values values;                   ///< The last index runs fastest.

  std::size_t size() const;
  /// The values if they have exactly this type, or else null.
  template <class T>
  const std::vector<T>* get_if() const {
    return std::get_if<std::vector<T>>(&values);
  }
  /// Value number `index`, which must be a number and not a string.
  double number(std::size_t index) const;
  /// Every value, rounded to single precision. They must be numbers.
  std::vector<float> floats() const;

  bool operator==(const Array&) const = default;
};

template <class T>
Array vector_array(std::vector<T> values) {
  return {{values.size()}, std::move(values)};
}

template <class T>
Array scalar_array(T value) {
  return {{}, std::vector<T>{std::move(value)}};
}

using NamedArrays = std::map<std::string, Array, std::less<>>;

/// How a file stores each number.
struct NumberType {
  char kind = 'f';  ///< 'f' for floating point, 'i' for signed and 'u' for unsigned integers.
  std::size_t bytes = 4;
  bool big_endian = false;
};

/// The numbers in `bytes`, or nothing if there is no such type. Half precision becomes single.
std::optional<Array::Values> decode_numbers(std::string_view bytes, NumberType type);

/// Throws an InputError that names `name` unless an array of this shape takes `found` bytes.
void check_array_bytes(std::span<const std::size_t> shape, std::size_t item_bytes,
                       std::size_t found, std::string_view name);

/// The array whose `values` are given with the first index running fastest.
Array from_column_major(std::vector<std::size_t> shape, Array::Values values);

}  // namespace hdxbar
