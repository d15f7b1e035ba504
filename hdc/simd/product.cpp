#include "hdc/simd/product.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hdc/simd/product.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "hdc/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {

using ShortTag = hn::Repartition<std::int16_t, IntTag>;
using Ints = hn::Vec<IntTag>;
using Shorts = hn::Vec<ShortTag>;

constexpr std::size_t pair_cells = 2 * panel_columns;

HWY_INLINE void multiply_add(Shorts x, Shorts weights, Ints& first, [[maybe_unused]] Ints& second) {
#if HWY_TARGET == HWY_AVX3_DL
  // Every processor of this target has VNNI, which Highway 1.0.3 neither enables nor offers.
  asm("vpdpwssd %2, %1, %0" : "+v"(first.raw) : "v"(x.raw), "v"(weights.raw));
#else
  first = hn::ReorderWidenMulAccumulate(IntTag(), x, weights, first, second);
#endif
}

/// The running sums of `count` inputs over two vectors of columns, which stay in registers.
template <std::size_t count>
class Accumulators {
 public:
  HWY_INLINE Accumulators() {
    for (std::size_t i = 0; i < 2 * count; ++i) first_[i] = second_[i] = hn::Zero(IntTag());
  }

  /// Adds one pair of rows. `mask` blanks the weights of a row that lies outside the range.
  HWY_INLINE void add(const std::int16_t* cells, const std::int16_t* const* inputs,
                      std::size_t pair, std::uint32_t mask = ~0U) {
    const IntTag ints;
    const Shorts keep = hn::BitCast(ShortTag(), hn::Set(ints, static_cast<std::int32_t>(mask)));
    const Shorts left = hn::Load(ShortTag(), cells + pair * pair_cells) & keep;
    const Shorts right = hn::Load(ShortTag(), cells + pair * pair_cells + 2 * float_lanes) & keep;
    for (std::size_t i = 0; i < count; ++i) {
      std::int32_t both = 0;
      std::memcpy(&both, inputs[i] + 2 * pair, sizeof both);
      const Shorts x = hn::BitCast(ShortTag(), hn::Set(ints, both));
      multiply_add(x, left, first_[2 * i], second_[2 * i]);
      multiply_add(x, right, first_[2 * i + 1], second_[2 * i + 1]);
    }
  }

  HWY_INLINE void flush(float* sums, bool overwrite) const {
    for (std::size_t i = 0; i < 2 * count; ++i) {
      float* out = sums + i / 2 * panel_columns + i % 2 * float_lanes;
      const Floats sum =
          hn::ConvertTo(FloatTag(), hn::RearrangeToOddPlusEven(first_[i], second_[i]));
      hn::StoreU(overwrite ? sum : sum + hn::LoadU(FloatTag(), out), FloatTag(), out);
    }
  }

 private:
  std::array<Ints, 2 * count> first_;
  std::array<Ints, 2 * count> second_;
};

template <std::size_t count>
HWY_NOINLINE void multiply_run(const std::int16_t* cells, const std::int16_t* const* inputs,
                               Range rows, bool overwrite, float* sums) {
  for (std::size_t column = 0; column < panel_columns; column += 2 * float_lanes) {
    const std::int16_t* strip = cells + 2 * column;
    Accumulators<count> accumulators;
    if (rows.begin % 2 != 0) accumulators.add(strip, inputs, rows.begin / 2, 0xFFFF0000U);
    for (std::size_t pair = (rows.begin + 1) / 2; pair < rows.end / 2; ++pair) {
      accumulators.add(strip, inputs, pair);
    }
    if (rows.end % 2 != 0) accumulators.add(strip, inputs, rows.end / 2, 0x0000FFFFU);
    accumulators.flush(sums + column, overwrite);
  }
}

void multiply(const PanelMatrix& weights, std::size_t panel, InputRows inputs, Range rows,
              std::span<float> sums) {
  constexpr std::size_t together = float_lanes == 16 ? 8 : 4;
  const auto product = static_cast<std::size_t>(std::max(1, inputs.peak * weights.peak(panel)));
  const std::size_t run_rows = std::numeric_limits<std::int32_t>::max() / product / 2 * 2;
  const std::int16_t* cells = weights.cells(panel).data();
  for (std::size_t done = 0; done < inputs.rows.size();) {
    const bool many = done + together <= inputs.rows.size();
    for (std::size_t begin = rows.begin; begin < rows.end; begin += run_rows) {
      const Range run{begin, std::min(rows.end, begin + run_rows)};
      (many ? multiply_run<together> : multiply_run<1>)(cells, &inputs.rows[done], run,
                                                        begin == rows.begin,
                                                        &sums[done * panel_columns]);
    }
    done += many ? together : 1;
  }
}

void multiply_few(const std::int16_t* cells, const std::int16_t* input,
                  std::span<const std::uint32_t> rows, float* sums) {
  for (std::size_t column = 0; column < panel_columns; column += 2 * float_lanes) {
    Accumulators<1> accumulators;
    for (const std::uint32_t row : rows) {
      accumulators.add(cells + 2 * column, &input, row / 2, 0xFFFFU << (16 * (row % 2)));
    }
    accumulators.flush(sums + column, true);
  }
}

HWY_INLINE Ints to_cell(const float* values, float scale) {
  const Floats scaled = hn::LoadU(FloatTag(), values) * splat(scale);
  return hn::NearestInt(hn::Min(hn::Max(scaled, splat(-32767)), splat(32767)));
}

int pack(std::span<const float> values, float scale, std::int16_t* cells) {
  const IntTag ints;
  Ints peak = hn::Zero(ints);
  for (std::size_t pair = 0; pair < values.size(); pair += pair_cells) {
    const bool whole = pair + pair_cells <= values.size();
    for (std::size_t column = 0; column < panel_columns; column += float_lanes) {
      const Ints even = to_cell(&values[pair + column], scale);
      const Ints odd =
          whole ? to_cell(&values[pair + panel_columns + column], scale) : hn::Zero(ints);
      peak = hn::Max(peak, hn::Max(hn::Abs(even), hn::Abs(odd)));
      const Ints both = (even & hn::Set(ints, 0xFFFF)) | hn::ShiftLeft<16>(odd);
      hn::Store(hn::BitCast(ShortTag(), both), ShortTag(), cells + pair + 2 * column);
    }
  }
  return hn::GetLane(hn::MaxOfLanes(ints, peak));
}

void unpack(const std::int16_t* cells, float scale, std::span<float> values) {
  for (std::size_t row = 0; row * panel_columns < values.size(); ++row) {
    for (std::size_t column = 0; column < panel_columns; column += float_lanes) {
      const Ints both =
          hn::BitCast(IntTag(), hn::Load(ShortTag(), cells + row / 2 * pair_cells + 2 * column));
      const Ints cell = hn::ShiftRight<16>(row % 2 == 0 ? hn::ShiftLeft<16>(both) : both);
      hn::StoreU(hn::ConvertTo(FloatTag(), cell) * splat(scale), FloatTag(),
                 &values[row * panel_columns + column]);
    }
  }
}

float quantise_row(std::span<const float> values, int peak, std::span<std::int16_t> codes) {
  const FloatTag floats;
  const std::size_t whole = values.size() / float_lanes * float_lanes;
  Floats greatest_lanes = hn::Zero(floats);
  for (std::size_t i = 0; i < whole; i += float_lanes) {
    greatest_lanes = hn::Max(greatest_lanes, hn::Abs(hn::LoadU(floats, &values[i])));
  }
  float greatest = hn::GetLane(hn::MaxOfLanes(floats, greatest_lanes));
  for (const float value : values.subspan(whole)) greatest = std::max(greatest, std::abs(value));

  // Below this the reciprocal would overflow.
  constexpr float least = 1e-30F;
  const float scale = greatest < least ? 0 : static_cast<float>(peak) / greatest;
  const hn::Rebind<std::int16_t, FloatTag> shorts;
  for (std::size_t i = 0; i < whole; i += float_lanes) {
    hn::StoreU(hn::DemoteTo(shorts, to_cell(&values[i], scale)), shorts, &codes[i]);
  }
  for (std::size_t i = whole; i < values.size(); ++i) {
    codes[i] = static_cast<std::int16_t>(std::lrint(values[i] * scale));
  }
  return greatest < least ? 0 : greatest / static_cast<float>(peak);
}

void unpack_row(std::span<const Word> bits, std::int16_t clear, std::span<std::int16_t> codes) {
  const ShortTag shorts;
  constexpr std::size_t lanes = 2 * float_lanes;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(bits.data());
  std::size_t i = 0;
  for (; i + lanes <= codes.size(); i += lanes) {
    const auto set = hn::LoadMaskBits(shorts, bytes + i / 8);
    hn::StoreU(hn::IfThenElse(set, hn::Set(shorts, 1), hn::Set(shorts, clear)), shorts, &codes[i]);
  }
  for (; i < codes.size(); ++i) codes[i] = test_bit(bits, i) ? std::int16_t{1} : clear;
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(multiply);
HWY_EXPORT(multiply_few);
HWY_EXPORT(pack);
HWY_EXPORT(unpack);
HWY_EXPORT(quantise_row);
HWY_EXPORT(unpack_row);

void PanelMatrix::write(std::size_t panel, std::size_t first_row, std::span<const float> values,
                        float scale) {
  std::int16_t* first = &cells_(panel, first_row * panel_columns);
  const int written = HWY_DYNAMIC_DISPATCH(pack)(values, scale, first);
  const std::atomic_ref<int> peak(peaks_[panel]);
  for (int seen = peak; seen < written;) peak.compare_exchange_weak(seen, written);
}

void PanelMatrix::read(std::size_t panel, std::size_t first_row, std::span<float> values,
                       float scale) const {
  HWY_DYNAMIC_DISPATCH(unpack)(&cells_(panel, first_row * panel_columns), scale, values);
}

void multiply_panel(const PanelMatrix& weights, std::size_t panel, InputRows inputs, Range rows,
                    std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(multiply)(weights, panel, inputs, rows, sums);
}

void multiply_sparse(const PanelMatrix& weights, std::size_t panel, const std::int16_t* input,
                     std::span<const std::uint32_t> rows, float* sums) {
  HWY_DYNAMIC_DISPATCH(multiply_few)(weights.cells(panel).data(), input, rows, sums);
}

float quantise(std::span<const float> values, int peak, std::span<std::int16_t> codes) {
  return HWY_DYNAMIC_DISPATCH(quantise_row)(values, peak, codes);
}

void unpack_bits(std::span<const Word> bits, std::int16_t clear, std::span<std::int16_t> codes) {
  HWY_DYNAMIC_DISPATCH(unpack_row)(bits, clear, codes);
}

}  // namespace hdxbar
#endif
