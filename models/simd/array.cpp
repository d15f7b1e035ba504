#include "models/simd/array.hpp"

#include <array>
#include <cmath>

#include "hdc/simd/product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/simd/array.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "hdc/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {

using HalfTag = hn::Rebind<std::int16_t, FloatTag>;

HWY_INLINE Floats load(const float* values) { return hn::LoadU(FloatTag(), values); }
HWY_INLINE void store(Floats value, float* values) { hn::StoreU(value, FloatTag(), values); }

HWY_INLINE Floats load(const std::int16_t* values) {
  return hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), hn::LoadU(HalfTag(), values)));
}

HWY_INLINE hn::Mask<FloatTag> lanes_of(ColumnMask mask, std::size_t column) {
  const std::uint64_t bits = mask >> column;
  return hn::LoadMaskBits(FloatTag(), reinterpret_cast<const std::uint8_t*>(&bits));
}

void absolute(std::span<const float> values, std::span<float> out) {
  for (std::size_t i = 0; i < values.size(); i += float_lanes) {
    store(hn::Abs(load(&values[i])), &out[i]);
  }
}

void join(std::span<const float> weights, std::span<const float> main, std::span<const float> idle,
          ColumnMask mask, std::span<float> cells, std::span<float> row_totals,
          std::span<float> column_totals) {
  for (std::size_t row = 0; row < row_totals.size(); ++row) {
    Floats row_total = splat(0);
    for (std::size_t column = 0; column < panel_columns; column += float_lanes) {
      const std::size_t i = row * panel_columns + column;
      const Floats sign = hn::And(load(&weights[i]), hn::SignBit(FloatTag()));
      store(hn::Xor(load(&main[i]) - load(&idle[i]), sign), &cells[i]);
      const Floats both =
          hn::IfThenElseZero(lanes_of(mask, column), load(&main[i]) + load(&idle[i]));
      store(load(&column_totals[column]) + both, &column_totals[column]);
      row_total = row_total + both;
    }
    row_totals[row] = hn::GetLane(hn::SumOfLanes(FloatTag(), row_total));
  }
}

void interleave(std::span<const float> weights, const float* main, const float* idle,
                float* pairs) {
  for (std::size_t i = 0; i < weights.size(); i += float_lanes) {
    const auto negative = load(&weights[i]) < splat(0);
    hn::StoreInterleaved2(hn::IfThenElse(negative, load(idle + i), load(main + i)),
                          hn::IfThenElse(negative, load(main + i), load(idle + i)), FloatTag(),
                          pairs + 2 * i);
  }
}

void separate(std::span<const float> weights, const float* pairs, float* main, float* idle) {
  for (std::size_t i = 0; i < weights.size(); i += float_lanes) {
    const auto negative = load(&weights[i]) < splat(0);
    Floats adding;
    Floats subtracting;
    hn::LoadInterleaved2(FloatTag(), pairs + 2 * i, adding, subtracting);
    store(hn::IfThenElse(negative, subtracting, adding), main + i);
    store(hn::IfThenElse(negative, adding, subtracting), idle + i);
  }
}

void attenuate(std::span<const float> variances, const float* before, const float* after,
               float* out) {
  for (std::size_t i = 0; i < variances.size(); i += float_lanes) {
    const Floats share = hn::IfThenElse(load(after + i) < load(before + i),
                                        load(after + i) / load(before + i), splat(1));
    store(load(&variances[i]) * share * share, out + i);
  }
}

std::size_t convert_sums(const Converters& shared, std::span<const ColumnMask> masks,
                         std::span<const float> variances, NoiseDraws draws, std::span<float> sums,
                         std::span<float> totals) {
  const Converters converters = shared;  // A copy cannot be aliased by the stores.
  std::size_t clipped = 0;
  for (std::size_t column = 0; column < panel_columns; column += float_lanes) {
    const Floats gain = load(&converters.gains[column]);
    const Floats offset = load(&converters.offsets[column]);
    for (std::size_t read = 0; read < masks.size(); ++read) {
      const std::size_t i = read * panel_columns + column;
      const std::size_t draw = read * draws.stride + column;
      Floats sum = load(&sums[i]);
      if (draws.read != nullptr) {
        const Floats sd = hn::Sqrt(load(&variances[i]) * splat(converters.variance_unit));
        sum = hn::MulAdd(sd, load(draws.read + draw), sum);
      }
      Floats level = hn::MulAdd(sum, gain, offset);
      if (draws.converter != nullptr) {
        level = hn::MulAdd(splat(converters.noise), load(draws.converter + draw), level);
      }
      if (converters.quantise) {
        const Floats wanted = hn::Round(level + splat(converters.zero));
        const Floats code = hn::Min(hn::Max(wanted, splat(0)), splat(converters.top));
        clipped +=
            hn::CountTrue(FloatTag(), hn::And(code != wanted, lanes_of(masks[read], column)));
        level = code - splat(converters.zero);
      }
      store(level, &sums[i]);
      store(hn::MulAdd(level, splat(converters.significance), load(&totals[i])), &totals[i]);
    }
  }
  return clipped;
}

Drive drive_of(std::span<const std::int16_t> inputs, std::span<const float> weights) {
  Drive drive;
  Floats lanes = splat(0);
  std::size_t i = 0;
  for (; i + float_lanes <= inputs.size(); i += float_lanes) {
    const Floats input = hn::Abs(load(&inputs[i]));
    drive.rows += hn::CountTrue(FloatTag(), input != splat(0));
    lanes = lanes + (weights.empty() ? input : input * load(&weights[i]));
  }
  drive.load = hn::GetLane(hn::SumOfLanes(FloatTag(), lanes));
  for (; i < inputs.size(); ++i) {
    drive.rows += inputs[i] != 0 ? 1 : 0;
    drive.load += std::abs(inputs[i]) * (weights.empty() ? 1.0 : weights[i]);
  }
  return drive;
}

void square(std::span<const std::int16_t> inputs, float scale, std::span<std::int16_t> out) {
  std::size_t i = 0;
  for (; i + float_lanes <= inputs.size(); i += float_lanes) {
    const Floats input = load(&inputs[i]);
    const auto rounded = hn::NearestInt(input * input * splat(scale));
    hn::StoreU(hn::DemoteTo(HalfTag(), rounded), HalfTag(), &out[i]);
  }
  for (; i < inputs.size(); ++i) {
    const auto input = static_cast<float>(inputs[i]);
    out[i] = static_cast<std::int16_t>(std::lrint(input * input * scale));
  }
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(absolute);
HWY_EXPORT(join);
HWY_EXPORT(interleave);
HWY_EXPORT(separate);
HWY_EXPORT(attenuate);
HWY_EXPORT(convert_sums);
HWY_EXPORT(drive_of);
HWY_EXPORT(square);

void magnitudes(std::span<const float> values, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(absolute)(values, out);
}

void join_pairs(std::span<const float> weights, std::span<const float> main,
                std::span<const float> idle, ColumnMask mask, std::span<float> cells,
                std::span<float> row_totals, std::span<float> column_totals) {
  HWY_DYNAMIC_DISPATCH(join)(weights, main, idle, mask, cells, row_totals, column_totals);
}

void lay_out_pairs(std::span<const float> weights, std::span<const float> main,
                   std::span<const float> idle, std::span<float> pairs) {
  HWY_DYNAMIC_DISPATCH(interleave)(weights, main.data(), idle.data(), pairs.data());
}

void take_pairs(std::span<const float> weights, std::span<const float> pairs, std::span<float> main,
                std::span<float> idle) {
  HWY_DYNAMIC_DISPATCH(separate)(weights, pairs.data(), main.data(), idle.data());
}

void attenuate_variances(std::span<const float> variances, std::span<const float> before,
                         std::span<const float> after, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(attenuate)(variances, before.data(), after.data(), out.data());
}

std::size_t convert(const Converters& converters, std::span<const ColumnMask> masks,
                    std::span<const float> variances, NoiseDraws draws, std::span<float> sums,
                    std::span<float> totals) {
  return HWY_DYNAMIC_DISPATCH(convert_sums)(converters, masks, variances, draws, sums, totals);
}

Drive measure_drive(std::span<const std::int16_t> inputs, std::span<const float> weights) {
  return HWY_DYNAMIC_DISPATCH(drive_of)(inputs, weights);
}

void squares(std::span<const std::int16_t> inputs, float scale, std::span<std::int16_t> out) {
  HWY_DYNAMIC_DISPATCH(square)(inputs, scale, out);
}

}  // namespace hdxbar
#endif
