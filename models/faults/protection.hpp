// The codes that guard a stored word.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hdxbar {

enum class Protection { none, triplicate, parity, secded };

/// The data bits, then either two more copies of them or the check bits.
using StoredWord = std::array<std::uint64_t, 3>;

/// The width of each part of the stored word, for `width` data bits, at most 57.
std::array<std::size_t, 3> part_widths(Protection protection, std::size_t width);

/// The two-input gates that encode one word, or that check and correct it.
std::size_t guard_gates(Protection protection, std::size_t width);

StoredWord protect(Protection protection, std::uint64_t value);

struct Recovered {
  std::uint64_t value = 0;
  bool detected = false;  ///< An error was seen that could not be corrected.
};

Recovered recover(Protection protection, std::size_t width, const StoredWord& stored);

}  // namespace hdxbar
