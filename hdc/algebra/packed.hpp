// Operations on packed rows, which the hypervector types and the encoders share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hdc/matrix.hpp"
#include "hdc/random.hpp"

namespace hdxbar {

/// Clears every bit from `dimensions` on.
void clear_padding(std::span<Word> bits, std::size_t dimensions);

/// Fair, independent bits.
void draw_bits(const RandomStream& random, std::size_t dimensions, std::span<Word> bits);

/// The rotation from 0 to `dimensions` - 1 that `places` comes to.
constexpr std::size_t wrapped(std::ptrdiff_t places, std::size_t dimensions) {
  const auto length = static_cast<std::ptrdiff_t>(dimensions);
  return static_cast<std::size_t>((places % length + length) % length);
}

/// Bit d of `bits` becomes bit (d + places) mod `dimensions` of `out`, which is another row.
void rotate_bits(std::span<const Word> bits, std::size_t dimensions, std::size_t places,
                 std::span<Word> out);

/// Multiplies `bits` by `factor`, as vectors of +-1.
void multiply_bits(std::span<Word> bits, std::span<const Word> factor, std::size_t dimensions);

/// Sets the bits whose counter exceeds `total` / 2^`shift`. Where it equals that, `tie_breaker`
/// decides. A shift of 1 is the majority of `total` vectors.
void threshold_share(std::span<const std::int32_t> counters, std::size_t total, std::size_t shift,
                     std::span<const Word> tie_breaker, std::span<Word> bits);

/// The first codes of a row that has `bits` planes. In a single plane, a clear bit gives `clear`.
void unpack_codes(std::span<const Word> planes, std::size_t bits, std::int16_t clear,
                  std::span<std::int16_t> codes);

/// The values of one row: its codes times their step.
void unpack_values(const BitMatrix& matrix, std::size_t row, std::span<float> values);

BitMatrix select_rows(const BitMatrix& matrix, std::span<const std::uint32_t> rows);

/// The first so many dimensions of each row.
BitMatrix leading_bits(const BitMatrix& matrix, std::size_t dimensions);

}  // namespace hdxbar
