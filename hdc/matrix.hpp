// Row-major matrices of numbers and of bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include "hdc/range.hpp"

namespace hdxbar {

/// Starts each allocation on a cache line, so that vector loads do not straddle two.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};

  LineAllocator() = default;
  template <class U>
  explicit LineAllocator(const LineAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(operator new(count * sizeof(T), line)); }
  void deallocate(T* pointer, std::size_t /*count*/) { operator delete(pointer, line); }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, LineAllocator<T>>;

template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(rows * columns) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  T& operator()(std::size_t row, std::size_t column) { return values_[row * columns_ + column]; }
  const T& operator()(std::size_t row, std::size_t column) const {
    return values_[row * columns_ + column];
  }
  std::span<T> row(std::size_t index) { return values().subspan(index * columns_, columns_); }
  std::span<const T> row(std::size_t index) const {
    return values().subspan(index * columns_, columns_);
  }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  AlignedVector<T> values_;
};

/// Bit i of a packed row is bit i % 64 of word i / 64. A set bit stands for +1, a clear one for -1.
using Word = std::uint64_t;
inline constexpr std::size_t word_bits = 64;

/// The words that hold `bits` bits, padded to whole 512-bit vectors. Padding is always zero.
constexpr std::size_t padded_words(std::size_t bits) { return round_up(bits, 512) / word_bits; }

inline bool test_bit(std::span<const Word> words, std::size_t bit) {
  return ((words[bit / word_bits] >> (bit % word_bits)) & 1U) != 0;
}

inline void flip_bit(std::span<Word> words, std::size_t bit) {
  words[bit / word_bits] ^= Word{1} << (bit % word_bits);
}

inline void set_bit(std::span<Word> words, std::size_t bit, bool value) {
  if (test_bit(words, bit) != value) flip_bit(words, bit);
}

/// The greatest magnitude of a signed code of so many bits. One bit is a sign.
constexpr int full_code(std::size_t bits) { return bits == 1 ? 1 : (1 << (bits - 1)) - 1; }

/// How the components of a hypervector are held: as whole numbers from -full() to full(), with one
/// packed plane for each bit. A code is the sum of the weight() of its set bits, less lift().
struct QueryCode {
  std::size_t bits = 1;
  float step = 1;  ///< The value of a code of 1.

  int full() const { return full_code(bits); }
  int lift() const { return 1 << (bits - 1); }
  /// The most significant plane comes first.
  int weight(std::size_t plane) const { return bits == 1 ? 2 : lift() >> plane; }

  bool operator==(const QueryCode&) const = default;
};

/// One packed hypervector in each row. The planes of one of several bits follow each other.
class BitMatrix {
 public:
  BitMatrix() = default;
  BitMatrix(std::size_t rows, std::size_t dimensions, QueryCode code = {})
      : dimensions_(dimensions), code_(code), words_(rows, code.bits * padded_words(dimensions)) {}

  std::size_t rows() const { return words_.rows(); }
  std::size_t dimensions() const { return dimensions_; }
  const QueryCode& code() const { return code_; }
  std::span<Word> row(std::size_t index) { return words_.row(index); }
  std::span<const Word> row(std::size_t index) const { return words_.row(index); }
  std::span<const Word> words() const { return words_.values(); }
  std::span<Word> plane(std::size_t index, std::size_t bit) {
    return row(index).subspan(bit * padded_words(dimensions_), padded_words(dimensions_));
  }
  std::span<const Word> plane(std::size_t index, std::size_t bit) const {
    return row(index).subspan(bit * padded_words(dimensions_), padded_words(dimensions_));
  }

  bool operator==(const BitMatrix&) const = default;

 private:
  std::size_t dimensions_ = 0;
  QueryCode code_;
  Matrix<Word> words_;
};

}  // namespace hdxbar
