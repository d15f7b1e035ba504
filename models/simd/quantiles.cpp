#include "models/simd/quantiles.hpp"

#include "models/device/distribution.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/simd/quantiles.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "hdc/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {

void add_scaled(float weight, std::span<const float> values, std::span<float> sums) {
  const FloatTag floats;
  for (std::size_t i = 0; i < values.size(); i += float_lanes) {
    hn::StoreU(
        hn::MulAdd(splat(weight), hn::LoadU(floats, &values[i]), hn::LoadU(floats, &sums[i])),
        floats, &sums[i]);
  }
}

/// The whole part of a number, held to the range 0 to `most`.
HWY_INLINE Floats whole_part(Floats x, float most) {
  return hn::ConvertTo(FloatTag(),
                       hn::ConvertTo(IntTag(), hn::Min(hn::Max(x, splat(0)), splat(most))));
}

using HalfIntTag = hn::Half<IntTag>;

/// The two floats at each byte offset. Gathering them as one word takes half as many loads.
HWY_INLINE Floats neighbours(const float* values, hn::Vec<HalfIntTag> bytes) {
  const hn::Repartition<std::int64_t, FloatTag> pairs;
  return hn::BitCast(FloatTag(),
                     hn::GatherOffset(pairs, reinterpret_cast<const std::int64_t*>(values),
                                      hn::PromoteTo(pairs, bytes)));
}

void look_up(const DeviationTable& table, std::span<const float> targets,
             std::span<const float> scores, std::span<float> conductances) {
  const FloatTag floats;
  const float* deviations = table.deviations.data();
  const float row_scale = table.rows_per_target;
  const float row_offset = 0.5F - table.first_target * row_scale;
  for (std::size_t i = 0; i < targets.size(); i += float_lanes) {
    const Floats target = hn::LoadU(floats, &targets[i]);
    const Floats row =
        whole_part(polynomial(target, row_offset, row_scale), DeviationTable::rows - 1);
    const Floats place =
        polynomial(hn::LoadU(floats, &scores[i]), static_cast<float>(greatest_score / score_step),
                   static_cast<float>(1 / score_step));
    const Floats column = whole_part(place, quantile_count - 2);
    const auto bytes =
        hn::ShiftLeft<2>(hn::ConvertTo(IntTag(), hn::MulAdd(row, splat(quantile_count), column)));
    const Floats lower = neighbours(deviations, hn::LowerHalf(HalfIntTag(), bytes));
    const Floats upper = neighbours(deviations, hn::UpperHalf(HalfIntTag(), bytes));
    const Floats below = hn::ConcatEven(floats, upper, lower);
    const Floats above = hn::ConcatOdd(floats, upper, lower);
    hn::StoreU(hn::Max(splat(0), target + hn::MulAdd(place - column, above - below, below)), floats,
               &conductances[i]);
  }
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(add_scaled);
HWY_EXPORT(look_up);

void add_weighted(float weight, std::span<const float> values, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(weight, values, sums);
}

void look_up_conductances(const DeviationTable& table, std::span<const float> targets,
                          std::span<const float> scores, std::span<float> conductances) {
  HWY_DYNAMIC_DISPATCH(look_up)(table, targets, scores, conductances);
}

}  // namespace hdxbar
#endif
