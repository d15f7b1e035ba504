#include "models/faults/protection.hpp"

#include <bit>

namespace hdxbar {
namespace {

/// The least r with 2^r > width + r.
std::size_t hamming_bits(std::size_t width) {
  std::size_t bits = 2;
  while ((std::size_t{1} << bits) <= width + bits) ++bits;
  return bits;
}

/// In a Hamming code the data bits take the positions that are not powers of two: 3, 5, 6, 7, 9...
std::uint64_t position_of(std::size_t data_bit) {
  return data_bit + 1 + hamming_bits(data_bit + 1);
}

std::uint64_t hamming_checks(std::uint64_t value) {
  std::uint64_t checks = 0;
  for (; value != 0; value &= value - 1) checks ^= position_of(std::countr_zero(value));
  return checks;
}

std::uint64_t parity_of(std::uint64_t bits) { return std::popcount(bits) % 2; }

Recovered recover_secded(std::size_t width, std::uint64_t value, std::uint64_t checks) {
  // The overall parity is the lowest check bit.
  const std::uint64_t syndrome = hamming_checks(value) ^ (checks >> 1U);
  if (parity_of(value) == parity_of(checks)) return {value, syndrome != 0};
  if (syndrome == 0 || std::has_single_bit(syndrome)) return {value};
  const std::size_t bit = syndrome - 1 - std::bit_width(syndrome);
  return bit < width ? Recovered{value ^ (std::uint64_t{1} << bit)} : Recovered{value, true};
}

}  // namespace

std::array<std::size_t, 3> part_widths(Protection protection, std::size_t width) {
  switch (protection) {
    case Protection::triplicate:
      return {width, width, width};
    case Protection::parity:
      return {width, 1, 0};
    case Protection::secded:
      return {width, hamming_bits(width) + 1, 0};
    default:
      return {width, 0, 0};
  }
}

std::size_t guard_gates(Protection protection, std::size_t width) {
  switch (protection) {
    case Protection::triplicate:
      return 2 * width;  // A voter has four gates, which writing and reading share.
    case Protection::parity:
      return width;
    case Protection::secded:
      // A data bit enters half of the checks, the overall parity, and its own correction.
      return width * (hamming_bits(width) + 4) / 2;
    default:
      return 0;
  }
}

StoredWord protect(Protection protection, std::uint64_t value) {
  switch (protection) {
    case Protection::triplicate:
      return {value, value, value};
    case Protection::parity:
      return {value, parity_of(value), 0};
    case Protection::secded: {
      const std::uint64_t checks = hamming_checks(value);
      return {value, (checks << 1U) | (parity_of(value) ^ parity_of(checks)), 0};
    }
    default:
      return {value, 0, 0};
  }
}

Recovered recover(Protection protection, std::size_t width, const StoredWord& stored) {
  const auto [first, second, third] = stored;
  switch (protection) {
    case Protection::triplicate:
      return {(first & second) | (first & third) | (second & third)};
    case Protection::parity:
      return {first, parity_of(first) != second};
    case Protection::secded:
      return recover_secded(width, first, second);
    default:
      return {first};
  }
}

}  // namespace hdxbar
