// Products of 16-bit inputs and 16-bit weights: the encoder's projection and every crossbar read.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hdc/matrix.hpp"
#include "hdc/range.hpp"

namespace hdxbar {

inline constexpr std::size_t panel_columns = 32;

/// Integer weights, kept in panels of 32 columns in the order that multiply_panel() reads them.
/// Threads may write different pairs of rows at once.
class PanelMatrix {
 public:
  PanelMatrix() = default;
  PanelMatrix(std::size_t rows, std::size_t columns)
      : rows_(rows),
        columns_(columns),
        cells_(divide_up(columns, panel_columns), round_up(rows, 2) * panel_columns),
        peaks_(cells_.rows()) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t panels() const { return cells_.rows(); }

  std::int16_t operator()(std::size_t row, std::size_t column) const {
    return cells_(column / panel_columns,
                  (row / 2 * panel_columns + column % panel_columns) * 2 + row % 2);
  }

  /// Stores whole rows of one panel, starting at the even row `first_row`. `values` has 32 to a
  /// row; each is multiplied by `scale`, rounded, and held to +-32767.
  void write(std::size_t panel, std::size_t first_row, std::span<const float> values, float scale);

  /// The inverse of write(): whole rows of one panel, each value multiplied by `scale`.
  void read(std::size_t panel, std::size_t first_row, std::span<float> values, float scale) const;

  /// For each pair of rows and each column, the two weights side by side.
  std::span<const std::int16_t> cells(std::size_t panel) const { return cells_.row(panel); }
  /// No weight ever written to the panel has a greater magnitude.
  int peak(std::size_t panel) const { return peaks_[panel]; }
  int peak() const { return peaks_.empty() ? 0 : std::ranges::max(peaks_); }

  bool operator==(const PanelMatrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Matrix<std::int16_t> cells_;
  std::vector<int> peaks_;
};

/// Input vectors for multiply_panel(). Each must be readable up to an even length.
struct InputRows {
  std::span<const std::int16_t* const> rows;
  int peak = 0;  ///< No input has a greater magnitude.
};

/// sums[32 i + c] = the sum over r in `rows` of inputs[i][r] * weights(r, 32 panel + c).
/// Sums are exact integers for as many rows as the two peaks allow in 32 bits, and these runs are
/// added as floats in order. The result is the same on every target and for any set of inputs.
void multiply_panel(const PanelMatrix& weights, std::size_t panel, InputRows inputs, Range rows,
                    std::span<float> sums);

/// The same for one input that is 0 except in `rows`. There must be so few of those that their sum
/// fits in 32 bits.
void multiply_sparse(const PanelMatrix& weights, std::size_t panel, const std::int16_t* input,
                     std::span<const std::uint32_t> rows, float* sums);

/// Rounds `values` to codes that reach +-`peak` at the greatest magnitude, and returns the value
/// of one step: 0 if all values are 0.
float quantise(std::span<const float> values, int peak, std::span<std::int16_t> codes);

/// codes[i] = 1 where bit i is set, and `clear` elsewhere.
void unpack_bits(std::span<const Word> bits, std::int16_t clear, std::span<std::int16_t> codes);

}  // namespace hdxbar
