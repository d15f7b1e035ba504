#include "hdc/simd/batch.hpp"

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hdc/simd/batch.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "hdc/simd/mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {
namespace {

using ShortTag = hn::Repartition<std::int16_t, IntTag>;
using ByteTag = hn::Repartition<std::uint8_t, IntTag>;
using CodeTag = hn::RebindToSigned<ByteTag>;
using Shorts = hn::Vec<ShortTag>;
using Bytes = hn::Vec<ByteTag>;

constexpr std::size_t short_lanes = 2 * float_lanes;
constexpr std::size_t byte_lanes = 4 * float_lanes;
/// The queries that are scored together, and that share a table in an update.
constexpr std::size_t quad = 4;

/// The products of neighbouring lanes, added into 32 bits.
HWY_INLINE hn::Vec<IntTag> pair_products(Shorts first, Shorts second) {
  auto odd = hn::Zero(IntTag());
  const auto even = hn::ReorderWidenMulAccumulate(IntTag(), first, second, hn::Zero(IntTag()), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

/// The same for bytes of 0 or 1 and codes, into 16 bits. Highway 1.0.3 does not offer it.
HWY_INLINE Shorts pair_products(Bytes bits, hn::Vec<CodeTag> codes) {
  // NOLINTBEGIN(portability-simd-intrinsics)
#if HWY_ARCH_ARM
  return Shorts(vpaddlq_s8(vmulq_s8(hn::BitCast(CodeTag(), bits).raw, codes.raw)));
#elif HWY_TARGET <= HWY_AVX3
  return {_mm512_maddubs_epi16(bits.raw, codes.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_maddubs_epi16(bits.raw, codes.raw)};
#else
  return {_mm_maddubs_epi16(bits.raw, codes.raw)};
#endif
  // NOLINTEND(portability-simd-intrinsics)
}

/// sum += amount. Without the empty statement, GCC copies each running sum in every turn of a loop.
template <class Vector>
HWY_INLINE void accumulate(Vector& sum, Vector amount) {
  auto raw = (sum + amount).raw;
#if HWY_ARCH_X86
  asm("" : "+v"(raw));
#endif
  sum.raw = raw;
}

HWY_INLINE std::int32_t total(hn::Vec<IntTag> lanes) {
  return hn::GetLane(hn::SumOfLanes(IntTag(), lanes));
}

HWY_INLINE std::int32_t total(Shorts lanes) {
  return total(pair_products(lanes, hn::Set(ShortTag(), 1)));
}

/// `value` in each byte whose bit is set, from dimension `d` on.
HWY_INLINE Bytes where_set(const Word* query, std::size_t d, std::size_t value) {
  return hn::IfThenElseZero(mask_at(ByteTag(), query, d),
                            hn::Set(ByteTag(), static_cast<std::uint8_t>(value)));
}

/// `bits` has a vector of bytes from each query of a quad in turn. The first `queries` are wanted.
template <std::size_t rows>
HWY_NOINLINE void sum_tile(CodeSlice codes, std::size_t first_row, const std::uint8_t* bits,
                           std::size_t queries, std::int32_t* sums) {
  std::array<Shorts, quad * rows> tile;
  tile.fill(hn::Zero(ShortTag()));
  for (std::size_t d = 0; d < codes.length; d += byte_lanes) {
    std::array<hn::Vec<CodeTag>, rows> loaded;
    for (std::size_t r = 0; r < rows; ++r) {
      loaded[r] = hn::Load(CodeTag(), codes.first + (first_row + r) * codes.stride + d);
    }
    for (std::size_t i = 0; i < quad; ++i) {
      const Bytes set = hn::Load(ByteTag(), bits + quad * d + i * byte_lanes);
      for (std::size_t r = 0; r < rows; ++r) {
        accumulate(tile[i * rows + r], pair_products(set, loaded[r]));
      }
    }
  }
  HWY_UNROLL(8)
  for (std::size_t j = 0; j < tile.size(); ++j) {
    if (j / rows < queries) sums[j / rows * codes.rows + first_row + j % rows] = total(tile[j]);
  }
}

// In an update, the bits of four queries make an index for each dimension. One byte shuffle then
// looks up the sum of their four amounts for a whole vector of dimensions.

/// The dimensions whose indices are made at once, and stay in the first cache.
constexpr std::size_t chunk = 256;
/// The vectors of indices that are summed side by side.
constexpr std::size_t index_tile = 2;

/// The low and the high bytes of each sum of some of a quad's amounts.
struct SubsetSums {
  alignas(16) std::array<std::uint8_t, 16> low;
  alignas(16) std::array<std::uint8_t, 16> high;
  std::size_t place;  ///< Of the quad's indices in a chunk.
};

SubsetSums subset_sums(const std::array<std::int16_t, quad>& amounts, std::size_t place) {
  const hn::Full128<std::int16_t> shorts;
  const hn::Full128<std::uint8_t> bytes;
  auto without_last = hn::Zero(shorts);
  for (std::size_t i = 0; i + 1 < quad; ++i) {
    const auto bit = hn::Set(shorts, static_cast<std::int16_t>(1U << i));
    without_last +=
        hn::IfThenElseZero(hn::TestBit(hn::Iota(shorts, 0), bit), hn::Set(shorts, amounts[i]));
  }
  const auto lower = hn::BitCast(bytes, without_last);
  const auto upper = hn::BitCast(bytes, without_last + hn::Set(shorts, amounts.back()));
  SubsetSums sums{.place = place};
  hn::Store(hn::ConcatEven(bytes, upper, lower), bytes, sums.low.data());
  hn::Store(hn::ConcatOdd(bytes, upper, lower), bytes, sums.high.data());
  return sums;
}

/// Appends a table for each quad that has an amount.
void add_tables(std::span<const std::int16_t> amounts, std::vector<SubsetSums>& tables) {
  for (std::size_t first = 0; first < amounts.size(); first += quad) {
    std::array<std::int16_t, quad> own{};
    for (std::size_t i = 0; i < quad; ++i) {
      if (first + i < amounts.size()) own[i] = amounts[first + i];
    }
    if (own != decltype(own){}) tables.push_back(subset_sums(own, first / quad * chunk));
  }
}

void make_indices(std::span<const Word* const> queries, std::size_t from, std::uint8_t* indices) {
  for (std::size_t first = 0; first < queries.size(); first += quad) {
    for (std::size_t d = 0; d < chunk; d += byte_lanes) {
      Bytes index = hn::Zero(ByteTag());
      for (std::size_t i = 0; i < quad; ++i) {
        index |= where_set(queries[std::min(first + i, queries.size() - 1)], from + d, 1U << i);
      }
      hn::Store(index, ByteTag(), indices + first / quad * chunk + d);
    }
  }
}

/// The sums of `index_tile` vectors of dimensions. They are worked out modulo 2^16, so the high
/// bytes need no carries. The low bytes are added in pairs, and those of the odd dimensions again.
HWY_INLINE void look_up(std::span<const SubsetSums> tables, const std::uint8_t* indices,
                        std::int16_t* out) {
  const hn::RebindToUnsigned<ShortTag> pairs;
  std::array<hn::Vec<decltype(pairs)>, index_tile> both;
  both.fill(hn::Zero(pairs));
  auto odd = both;
  std::array<Bytes, index_tile> high;
  high.fill(hn::Zero(ByteTag()));
  for (const SubsetSums& table : tables) {
    const Bytes low_table = hn::LoadDup128(ByteTag(), table.low.data());
    const Bytes high_table = hn::LoadDup128(ByteTag(), table.high.data());
    for (std::size_t j = 0; j < index_tile; ++j) {
      const Bytes index = hn::Load(ByteTag(), indices + table.place + j * byte_lanes);
      const auto low = hn::BitCast(pairs, hn::TableLookupBytes(low_table, index));
      accumulate(both[j], low);
      accumulate(odd[j], hn::ShiftRight<8>(low));
      accumulate(high[j], hn::TableLookupBytes(high_table, index));
    }
  }
  for (std::size_t j = 0; j < index_tile; ++j) {
    const auto highs = hn::BitCast(pairs, high[j]);
    hn::StoreInterleaved2(both[j] + hn::ShiftLeft<8>(highs - odd[j]),
                          odd[j] + (highs & hn::Set(pairs, 0xFF00)), pairs,
                          reinterpret_cast<std::uint16_t*>(out) + j * byte_lanes);
  }
}

/// Updates one chunk of one vector, and gives its greatest magnitude.
HWY_INLINE float add_chunk(const RowUpdate& update, const Directions& directions, std::size_t from,
                           std::span<const SubsetSums> tables, const std::uint8_t* indices) {
  const FloatTag floats;
  float* const weights = update.weights + from;
  const float* const first = directions.first + from;
  const float* const second = directions.second + from;
  HWY_ALIGN std::array<std::int16_t, chunk> sums;
  for (std::size_t d = 0; d < chunk; d += 16) hwy::Prefetch(weights + d);
  for (std::size_t d = 0; d < chunk; d += index_tile * byte_lanes) {
    look_up(tables, indices + d, &sums[d]);
  }
  const std::array factors{splat(update.step), splat(update.first), splat(update.second)};
  Floats peak = hn::Zero(floats);
  for (std::size_t d = 0; d < chunk; d += float_lanes) {
    const auto sum =
        hn::PromoteTo(IntTag(), hn::Load(hn::Rebind<std::int16_t, FloatTag>(), &sums[d]));
    Floats weight = hn::Load(floats, weights + d);
    weight = hn::MulAdd(hn::ConvertTo(floats, sum), factors[0], weight);
    weight = hn::MulAdd(hn::LoadU(floats, first + d), factors[1], weight);
    weight = hn::MulAdd(hn::LoadU(floats, second + d), factors[2], weight);
    hn::Store(weight, floats, weights + d);
    peak = hn::Max(peak, hn::Abs(weight));
  }
  return hn::GetLane(hn::MaxOfLanes(floats, peak));
}

/// The nearest integers to two vectors. Adding 1.5 * 2^23 leaves them in the low bits.
HWY_INLINE Shorts nearest_codes(Floats low, Floats high) {
  const Floats magic = splat(0x1.8p23F);
  return hn::ConcatEven(ShortTag(), hn::BitCast(ShortTag(), high + magic),
                        hn::BitCast(ShortTag(), low + magic));
}

/// Stores and sums the codes that `round` makes of each `short_lanes` weights.
template <class Weight, class Round>
HWY_INLINE CodeSums store_codes(std::span<Weight> weights, std::int8_t* codes, const Round& round) {
  Shorts sum = hn::Zero(ShortTag());
  auto squares = hn::Zero(IntTag());
  const auto store = [&](Shorts rounded, std::int8_t* place) HWY_ATTR {
    const hn::Rebind<std::int8_t, ShortTag> narrow;
    hn::StoreU(hn::DemoteTo(narrow, rounded), narrow, place);
    sum += rounded;
    squares += pair_products(rounded, rounded);
  };
  std::size_t d = 0;
  for (; d + short_lanes <= weights.size(); d += short_lanes) store(round(&weights[d]), codes + d);
  if (const std::size_t left = weights.size() - d; left > 0) {
    std::array<float, short_lanes> last{};
    std::array<std::int8_t, short_lanes> last_codes{};
    std::copy_n(&weights[d], left, last.begin());
    store(hn::IfThenElseZero(hn::FirstN(ShortTag(), left), round(last.data())), last_codes.data());
    if constexpr (!std::is_const_v<Weight>) std::copy_n(last.begin(), left, &weights[d]);
    std::copy_n(last_codes.begin(), left, codes + d);
  }
  return {total(sum), total(squares)};
}

}  // namespace

void sum_batch(CodeSlice codes, std::span<const Word* const> queries,
               std::span<std::int32_t> sums) {
  // The bytes of so many queries stay in the first cache, beside the codes of one tile.
  constexpr std::size_t held = 2 * quad;
  HWY_ALIGN std::array<std::uint8_t, held * max_slice> bits;
  for (std::size_t first = 0; first < queries.size(); first += held) {
    const std::size_t count = std::min(held, queries.size() - first);
    for (std::size_t i = 0; i < round_up(count, quad); ++i) {
      const Word* query = queries[first + std::min(i, count - 1)];
      std::uint8_t* const own = &bits[i / quad * quad * codes.length + i % quad * byte_lanes];
      for (std::size_t d = 0; d < codes.length; d += byte_lanes) {
        hn::Store(where_set(query, d, 1), ByteTag(), own + quad * d);
      }
    }
    for (std::size_t row = 0; row < codes.rows; row += 2) {
      for (std::size_t i = 0; i < count; i += quad) {
        (row + 1 < codes.rows ? sum_tile<2> : sum_tile<1>)(codes, row, &bits[i * codes.length],
                                                           count - i,
                                                           &sums[(first + i) * codes.rows]);
      }
    }
  }
}

void add_batch(std::span<const RowUpdate> updates, const Directions& directions,
               std::span<float> peaks) {
  const std::size_t quads = divide_up(directions.queries.size(), quad);
  std::vector<SubsetSums> tables;
  tables.reserve(updates.size() * quads);
  std::vector<std::span<const SubsetSums>> own_tables;
  own_tables.reserve(updates.size());
  for (const RowUpdate& update : updates) {
    const std::size_t before = tables.size();
    add_tables(update.amounts, tables);
    own_tables.emplace_back(std::span(tables).subspan(before));
  }
  AlignedVector<std::uint8_t> indices(quads * chunk);
  std::ranges::fill(peaks, 0.0F);
  for (std::size_t from = 0; from < directions.length; from += chunk) {
    make_indices(directions.queries, from, indices.data());
    for (std::size_t r = 0; r < updates.size(); ++r) {
      peaks[r] = std::max(peaks[r],
                          add_chunk(updates[r], directions, from, own_tables[r], indices.data()));
    }
  }
}

CodeSums scaled_codes(std::span<const float> weights, float scale, std::int8_t* codes) {
  return store_codes(weights, codes, [scale](const float* values) HWY_ATTR {
    return nearest_codes(hn::LoadU(FloatTag(), values) * splat(scale),
                         hn::LoadU(FloatTag(), values + float_lanes) * splat(scale));
  });
}

CodeSums level_codes(std::span<float> weights, int levels, std::int8_t* codes) {
  const auto level = [half = static_cast<float>(levels - 1) / 2](float* values) HWY_ATTR {
    const Floats held = hn::Min(hn::Max(hn::LoadU(FloatTag(), values), splat(-1)), splat(1));
    hn::StoreU(held, FloatTag(), values);
    return (held + splat(1)) * splat(half);
  };
  return store_codes(weights, codes, [&](float* values) HWY_ATTR {
    const Shorts index = nearest_codes(level(values), level(values + float_lanes));
    return index + index - hn::Set(ShortTag(), static_cast<std::int16_t>(levels - 1));
  });
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(sum_batch);
HWY_EXPORT(add_batch);
HWY_EXPORT(scaled_codes);
HWY_EXPORT(level_codes);

void sum_where_set(CodeSlice codes, std::span<const Word* const> queries,
                   std::span<std::int32_t> sums) {
  HWY_DYNAMIC_DISPATCH(sum_batch)(codes, queries, sums);
}

void add_where_set(std::span<const RowUpdate> updates, const Directions& directions,
                   std::span<float> peaks) {
  HWY_DYNAMIC_DISPATCH(add_batch)(updates, directions, peaks);
}

CodeSums round_to_codes(std::span<const float> weights, float scale, std::int8_t* codes) {
  return HWY_DYNAMIC_DISPATCH(scaled_codes)(weights, scale, codes);
}

CodeSums round_to_levels(std::span<float> weights, int levels, std::int8_t* codes) {
  return HWY_DYNAMIC_DISPATCH(level_codes)(weights, levels, codes);
}

}  // namespace hdxbar
#endif
