#include "hdc/algebra/packed.hpp"

#include <algorithm>

#include "hdc/simd/bits.hpp"
#include "hdc/simd/product.hpp"

namespace hdxbar {

void clear_padding(std::span<Word> bits, std::size_t dimensions) {
  std::ranges::fill(bits.subspan(divide_up(dimensions, word_bits)), 0);
  if (const std::size_t used = dimensions % word_bits; used != 0) {
    bits[dimensions / word_bits] &= (Word{1} << used) - 1;
  }
}

void draw_bits(const RandomStream& random, std::size_t dimensions, std::span<Word> bits) {
  for (std::size_t i = 0; i * word_bits < dimensions; ++i) bits[i] = random.bits(i);
  clear_padding(bits, dimensions);
}

void rotate_bits(std::span<const Word> bits, std::size_t dimensions, std::size_t places,
                 std::span<Word> out) {
  // The row shifted up by `places`, and what falls off its end shifted down to the start.
  const std::size_t up = places % dimensions;
  const std::size_t down = dimensions - up;
  // An index before the start wraps around, and so is past the end too.
  const auto word = [&](std::size_t index) { return index < bits.size() ? bits[index] : 0; };
  const auto window = [&](std::size_t index, std::size_t shift) {
    const auto both = (static_cast<__uint128_t>(word(index + 1)) << word_bits) | word(index);
    return static_cast<Word>(both >> shift);
  };
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = window(i - up / word_bits - 1, word_bits - up % word_bits) |
             window(i + down / word_bits, down % word_bits);
  }
  clear_padding(out, dimensions);
}

void multiply_bits(std::span<Word> bits, std::span<const Word> factor, std::size_t dimensions) {
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = ~(bits[i] ^ factor[i]);
  clear_padding(bits, dimensions);
}

void threshold_share(std::span<const std::int32_t> counters, std::size_t total, std::size_t shift,
                     std::span<const Word> tie_breaker, std::span<Word> bits) {
  const std::size_t limit = total >> shift;
  const bool can_tie = limit << shift == total;
  compare_counts(counters, static_cast<std::int32_t>(limit),
                 can_tie ? tie_breaker : std::span<const Word>(), bits);
}

void unpack_codes(std::span<const Word> planes, std::size_t bits, std::int16_t clear,
                  std::span<std::int16_t> codes) {
  if (bits == 1) {
    unpack_bits(planes, clear, codes);
    return;
  }
  const QueryCode code{bits};
  const std::size_t words = planes.size() / bits;
  std::ranges::fill(codes, -code.lift());
  std::vector<std::int16_t> set(codes.size());
  for (std::size_t plane = 0; plane < bits; ++plane) {
    unpack_bits(planes.subspan(plane * words, words), 0, set);
    const int weight = code.weight(plane);
    for (std::size_t d = 0; d < codes.size(); ++d) {
      codes[d] = static_cast<std::int16_t>(codes[d] + weight * set[d]);
    }
  }
}

void unpack_values(const BitMatrix& matrix, std::size_t row, std::span<float> values) {
  std::vector<std::int16_t> codes(values.size());
  unpack_codes(matrix.row(row), matrix.code().bits, -1, codes);
  std::ranges::transform(codes, values.begin(), [step = matrix.code().step](std::int16_t code) {
    return step * static_cast<float>(code);
  });
}

BitMatrix leading_bits(const BitMatrix& matrix, std::size_t dimensions) {
  BitMatrix leading(matrix.rows(), dimensions, matrix.code());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t bit = 0; bit < matrix.code().bits; ++bit) {
      const std::span<Word> plane = leading.plane(row, bit);
      std::copy_n(matrix.plane(row, bit).begin(), plane.size(), plane.begin());
      clear_padding(plane, dimensions);
    }
  }
  return leading;
}

BitMatrix select_rows(const BitMatrix& matrix, std::span<const std::uint32_t> rows) {
  BitMatrix chosen(rows.size(), matrix.dimensions(), matrix.code());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(matrix.row(rows[i]), chosen.row(i).begin());
  }
  return chosen;
}

}  // namespace hdxbar
