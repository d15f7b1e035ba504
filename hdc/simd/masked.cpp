#include "hdc/simd/masked.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hdc/simd/masked.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "hdc/simd/mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {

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

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(sum_floats);
HWY_EXPORT(add_floats);

float sum_where_set(std::span<const float> values, std::span<const Word> bits) {
  return HWY_DYNAMIC_DISPATCH(sum_floats)(values, bits.data());
}

void add_where_set(std::span<float> values, std::span<const Word> bits, float factor,
                   std::span<const float> amounts) {
  HWY_DYNAMIC_DISPATCH(add_floats)(values, bits.data(), factor, amounts.data());
}

}  // namespace hdxbar
#endif
