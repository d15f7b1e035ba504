#include "hdc/io/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

template <class T>
std::vector<T> decode(std::string_view bytes, bool big_endian) {
  std::vector<T> values(bytes.size() / sizeof(T));
  auto* const raw = reinterpret_cast<char*>(values.data());
  bytes.copy(raw, values.size() * sizeof(T));
  if (big_endian != (std::endian::native == std::endian::big)) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::reverse(raw + i * sizeof(T), raw + (i + 1) * sizeof(T));
    }
  }
  return values;
}

/// IEEE 754 binary16: a sign, 5 bits of exponent biased by 15, and 10 bits of fraction.
float from_half(std::uint16_t half) {
  const int exponent = (half >> 10) & 31;
  const auto fraction = static_cast<float>(half & 1023);
  float size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (half >> 15) == 0 ? size : -size;
}

template <class... T>
std::optional<Array::Values> decode_by_size(std::string_view bytes, NumberType type) {
  std::optional<Array::Values> values;
  ((sizeof(T) == type.bytes ? void(values = decode<T>(bytes, type.big_endian)) : void()), ...);
  return values;
}

}  // namespace

std::size_t Array::size() const {
  return std::visit([](const auto& held) { return held.size(); }, values);
}

double Array::number(std::size_t index) const {
  return std::visit(
      [index]<class T>(const std::vector<T>& held) -> double {
        if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(held[index]);
        throw std::logic_error("an array of strings was read as numbers");
      },
      values);
}

std::vector<float> Array::floats() const {
  std::vector<float> result(size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = static_cast<float>(number(i));
  return result;
}

std::optional<Array::Values> decode_numbers(std::string_view bytes, NumberType type) {
  if (type.kind == 'f' && type.bytes == 2) {
    const auto halves = decode<std::uint16_t>(bytes, type.big_endian);
    std::vector<float> values(halves.size());
    std::ranges::transform(halves, values.begin(), from_half);
    return values;
  }
  switch (type.kind) {
    case 'f':
      return decode_by_size<float, double>(bytes, type);
    case 'i':
      return decode_by_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(bytes, type);
    case 'u':
      return decode_by_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(bytes, type);
    default:
      return std::nullopt;
  }
}

void check_array_bytes(std::span<const std::size_t> shape, std::size_t item_bytes,
                       std::size_t found, std::string_view name) {
  auto due = static_cast<double>(item_bytes);  // A double cannot wrap around.
  for (const std::size_t length : shape) due *= static_cast<double>(length);
  if (due == static_cast<double>(found)) return;
  throw InputError(
      fmt::format("{} is cut short or damaged: an array of shape ({}) takes {} bytes, not {}", name,
                  fmt::join(shape, ", "), due, found));
}

Array from_column_major(std::vector<std::size_t> shape, Array::Values values) {
  std::visit(
      [&]<class T>(std::vector<T>& held) {
        std::vector<T> ordered(held.size());
        for (std::size_t source = 0; source < held.size(); ++source) {
          std::size_t target = 0;
          std::size_t rest = source;
          for (const std::size_t length : shape) {
            target = target * length + rest % length;
            rest /= length;
          }
          ordered[target] = std::move(held[source]);
        }
        held = std::move(ordered);
      },
      values);
  return {std::move(shape), std::move(values)};
}

}  // namespace hdxbar
