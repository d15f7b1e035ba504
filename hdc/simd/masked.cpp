#include "hdc/simd/masked.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hdc/simd/masked.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "hdc/simd/mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {
namespace {

using CodeTag = hn::Repartition<std::int16_t, IntTag>;
using Codes = hn::Vec<CodeTag>;

constexpr std::size_t code_lanes = 2 * float_lanes;
/// Masks in a tile, whose sums must fit in the registers.
constexpr std::size_t tile_masks = float_lanes == 16 ? 4 : 2;

/// The products of neighbouring lanes, added into 32 bits.
HWY_INLINE hn::Vec<IntTag> pair_products(Codes first, Codes second) {
  auto odd = hn::Zero(IntTag());
  const auto even = hn::ReorderWidenMulAccumulate(IntTag(), first, second, hn::Zero(IntTag()), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

HWY_INLINE std::int32_t total(hn::Vec<IntTag> lanes) {
  return hn::GetLane(hn::SumOfLanes(IntTag(), lanes));
}

HWY_INLINE std::int32_t total(Codes lanes) {
  return total(pair_products(lanes, hn::Set(CodeTag(), 1)));
}

template <std::size_t rows, std::size_t masks>
HWY_NOINLINE void sum_tile(Slice<const std::int16_t> codes, const Word* const* queries,
                           std::int32_t* sums) {
  std::array<Codes, rows * masks> tile;
  tile.fill(hn::Zero(CodeTag()));
  for (std::size_t d = 0; d < codes.length; d += code_lanes) {
    std::array<Codes, rows> loaded;
    for (std::size_t r = 0; r < rows; ++r) {
      loaded[r] = hn::Load(CodeTag(), codes.first + r * codes.stride + d);
    }
    for (std::size_t i = 0; i < masks; ++i) {
      const auto set = mask_at(CodeTag(), queries[i], d);
      for (std::size_t r = 0; r < rows; ++r) {
        tile[i * rows + r] = add_where(set, tile[i * rows + r], loaded[r]);
      }
    }
  }
  HWY_UNROLL(16)
  for (std::size_t j = 0; j < tile.size(); ++j) {
    sums[j / rows * group_rows + j % rows] = total(tile[j]);
  }
}

template <std::size_t rows>
void sum_rows(Slice<const std::int16_t> codes, std::span<const Word* const> queries,
              std::span<std::int32_t> sums) {
  std::size_t i = 0;
  for (; i + tile_masks <= queries.size(); i += tile_masks) {
    sum_tile<rows, tile_masks>(codes, &queries[i], &sums[i * group_rows]);
  }
  for (; i < queries.size(); ++i) sum_tile<rows, 1>(codes, &queries[i], &sums[i * group_rows]);
}

/// Adds up the updates over `tile_masks` vectors of dimensions, from `d` on.
template <std::size_t rows>
HWY_INLINE void add_tile(std::span<const QueryUpdate> query_updates, const Word* const* queries,
                         std::size_t d, std::int16_t* out) {
  std::array<Codes, rows * tile_masks> tile;
  tile.fill(hn::Zero(CodeTag()));
  for (const QueryUpdate& query_update : query_updates) {
    std::array<Codes, rows> amounts;
    for (std::size_t r = 0; r < rows; ++r) {
      amounts[r] = hn::BitCast(CodeTag(), hn::Set(IntTag(), query_update.amounts[r]));
    }
    const Word* query = queries[query_update.query];
    for (std::size_t j = 0; j < tile_masks; ++j) {
      const auto set = mask_at(CodeTag(), query, d + j * code_lanes);
      for (std::size_t r = 0; r < rows; ++r) {
        tile[r * tile_masks + j] = add_where(set, tile[r * tile_masks + j], amounts[r]);
      }
    }
  }
  HWY_UNROLL(16)
  for (std::size_t j = 0; j < tile.size(); ++j) hn::Store(tile[j], CodeTag(), out + j * code_lanes);
}

template <std::size_t rows>
std::array<float, group_rows> add_rows(Slice<float> weights, const GroupUpdate& update,
                                       const Word* const* queries, const float* first_vector,
                                       const float* second_vector) {
  const FloatTag floats;
  const hn::Rebind<std::int16_t, FloatTag> shorts;
  constexpr std::size_t width = tile_masks * code_lanes;
  std::array<Floats, rows> peaks;
  peaks.fill(hn::Zero(floats));
  for (std::size_t d = 0; d < weights.length; d += width) {
    HWY_ALIGN std::array<std::int16_t, rows * width> sums;
    add_tile<rows>(update.query_updates, queries, d, sums.data());
    for (std::size_t j = 0; j < width; j += float_lanes) {
      const Floats first = hn::LoadU(floats, first_vector + d + j);
      const Floats second = hn::LoadU(floats, second_vector + d + j);
      for (std::size_t r = 0; r < rows; ++r) {
        float* place = weights.first + r * weights.stride + d + j;
        const auto sum = hn::PromoteTo(IntTag(), hn::Load(shorts, &sums[r * width + j]));
        Floats weight = hn::Load(floats, place);
        weight = hn::MulAdd(hn::ConvertTo(floats, sum), splat(update.step[r]), weight);
        weight = hn::MulAdd(first, splat(update.first[r]), weight);
        weight = hn::MulAdd(second, splat(update.second[r]), weight);
        hn::Store(weight, floats, place);
        peaks[r] = hn::Max(peaks[r], hn::Abs(weight));
      }
    }
  }
  std::array<float, group_rows> result{};
  for (std::size_t r = 0; r < rows; ++r) result[r] = hn::GetLane(hn::MaxOfLanes(floats, peaks[r]));
  return result;
}

/// The nearest integers to two vectors. Adding 1.5 * 2^23 leaves them in the low bits.
HWY_INLINE Codes nearest_codes(Floats low, Floats high) {
  const Floats magic = splat(0x1.8p23F);
  return hn::ConcatEven(CodeTag(), hn::BitCast(CodeTag(), high + magic),
                        hn::BitCast(CodeTag(), low + magic));
}

/// Stores and sums the codes that `round` makes of each `code_lanes` weights.
template <class Weight, class Round>
HWY_INLINE CodeSums store_codes(std::span<Weight> weights, std::int16_t* codes,
                                const Round& round) {
  Codes sum = hn::Zero(CodeTag());
  auto squares = hn::Zero(IntTag());
  const auto count = [&](Codes rounded) HWY_ATTR {
    sum += rounded;
    squares += pair_products(rounded, rounded);
  };
  std::size_t d = 0;
  for (; d + code_lanes <= weights.size(); d += code_lanes) {
    const Codes rounded = round(&weights[d]);
    hn::StoreU(rounded, CodeTag(), codes + d);
    count(rounded);
  }
  if (const std::size_t left = weights.size() - d; left > 0) {
    std::array<float, code_lanes> last{};
    std::copy_n(&weights[d], left, last.begin());
    const Codes rounded = hn::IfThenElseZero(hn::FirstN(CodeTag(), left), round(last.data()));
    if constexpr (!std::is_const_v<Weight>) std::copy_n(last.begin(), left, &weights[d]);
    hn::BlendedStore(rounded, hn::FirstN(CodeTag(), left), CodeTag(), codes + d);
    count(rounded);
  }
  return {total(sum), total(squares)};
}

}  // namespace

void sum_group(Slice<const std::int16_t> codes, std::span<const Word* const> queries,
               std::span<std::int32_t> sums) {
  constexpr std::array by_rows{sum_rows<1>, sum_rows<2>, sum_rows<3>, sum_rows<4>};
  by_rows[codes.rows - 1](codes, queries, sums);
}

std::array<float, group_rows> add_group(Slice<float> weights, const GroupUpdate& update,
                                        const Word* const* queries, const float* first_vector,
                                        const float* second_vector) {
  constexpr std::array by_rows{add_rows<1>, add_rows<2>, add_rows<3>, add_rows<4>};
  return by_rows[weights.rows - 1](weights, update, queries, first_vector, second_vector);
}

float sum_floats(std::span<const float> values, const Word* bits) {
  std::array<Floats, 8> sums;
  sums.fill(hn::Zero(FloatTag()));
  for (std::size_t first = 0; first < values.size(); first += sums.size() * float_lanes) {
    HWY_UNROLL(8)
    for (std::size_t j = 0; j < sums.size(); ++j) {
      const std::size_t i = first + j * float_lanes;
      sums[j] += hn::IfThenElseZero(float_mask_at(bits, i), hn::Load(FloatTag(), &values[i]));
    }
  }
  for (std::size_t j = 1; j < sums.size(); ++j) sums[0] += sums[j];
  return hn::GetLane(hn::SumOfLanes(FloatTag(), sums[0]));
}

void add_floats(std::span<float> values, const Word* bits, float factor, const float* amounts) {
  for (std::size_t i = 0; i < values.size(); i += float_lanes) {
    const Floats added =
        hn::IfThenElseZero(float_mask_at(bits, i), hn::Load(FloatTag(), amounts + i));
    hn::Store(hn::Load(FloatTag(), &values[i]) + added * splat(factor), FloatTag(), &values[i]);
  }
}

CodeSums scaled_codes(std::span<const float> weights, float scale, std::int16_t* codes) {
  return store_codes(weights, codes, [scale](const float* values) HWY_ATTR {
    return nearest_codes(hn::LoadU(FloatTag(), values) * splat(scale),
                         hn::LoadU(FloatTag(), values + float_lanes) * splat(scale));
  });
}

CodeSums level_codes(std::span<float> weights, int levels, std::int16_t* codes) {
  const auto level = [half = static_cast<float>(levels - 1) / 2](float* values) HWY_ATTR {
    const Floats held = hn::Min(hn::Max(hn::LoadU(FloatTag(), values), splat(-1)), splat(1));
    hn::StoreU(held, FloatTag(), values);
    return (held + splat(1)) * splat(half);
  };
  return store_codes(weights, codes, [&](float* values) HWY_ATTR {
    const Codes index = nearest_codes(level(values), level(values + float_lanes));
    return index + index - hn::Set(CodeTag(), static_cast<std::int16_t>(levels - 1));
  });
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(sum_group);
HWY_EXPORT(add_group);
HWY_EXPORT(sum_floats);
HWY_EXPORT(add_floats);
HWY_EXPORT(scaled_codes);
HWY_EXPORT(level_codes);

void sum_where_set(Slice<const std::int16_t> codes, std::span<const Word* const> queries,
                   std::span<std::int32_t> sums) {
  HWY_DYNAMIC_DISPATCH(sum_group)(codes, queries, sums);
}

std::array<float, group_rows> add_where_set(Slice<float> weights, const GroupUpdate& update,
                                            std::span<const Word* const> queries,
                                            const float* first_vector, const float* second_vector) {
  return HWY_DYNAMIC_DISPATCH(add_group)(weights, update, queries.data(), first_vector,
                                         second_vector);
}

float sum_where_set(std::span<const float> values, std::span<const Word> bits) {
  return HWY_DYNAMIC_DISPATCH(sum_floats)(values, bits.data());
}

void add_where_set(std::span<float> values, std::span<const Word> bits, float factor,
                   std::span<const float> amounts) {
  HWY_DYNAMIC_DISPATCH(add_floats)(values, bits.data(), factor, amounts.data());
}

CodeSums round_to_codes(std::span<const float> weights, float scale, std::int16_t* codes) {
  return HWY_DYNAMIC_DISPATCH(scaled_codes)(weights, scale, codes);
}

CodeSums round_to_levels(std::span<float> weights, int levels, std::int16_t* codes) {
  return HWY_DYNAMIC_DISPATCH(level_codes)(weights, levels, codes);
}

}  // namespace hdxbar
#endif
