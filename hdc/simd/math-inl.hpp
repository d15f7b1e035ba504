// Logarithms and powers for SIMD routines, in base 2, for positive and finite arguments only.
// That restriction makes them about three times as fast as Highway's general ones.
#if defined(HDXBAR_SIMD_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HDXBAR_SIMD_MATH_INL
#undef HDXBAR_SIMD_MATH_INL
#else
#define HDXBAR_SIMD_MATH_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// At most 16 lanes, so that one vector never spans two blocks of a layout.
using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
inline constexpr std::size_t float_lanes = hn::MaxLanes(FloatTag());

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }

/// c0 + c1 x + c2 x^2 + ...
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat(c0);
  } else {
    return hn::MulAdd(polynomial(x, rest...), x, splat(c0));
  }
}

/// Relative error below 1e-6.
HWY_INLINE Floats log2(Floats x) {
  const FloatTag floats;
  const IntTag ints;
  // x = 2^e (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
  const auto bits = hn::BitCast(ints, x);
  const auto exponent = hn::ShiftRight<23>(bits - hn::Set(ints, 0x3F3504F3));
  const Floats f = hn::BitCast(floats, bits - hn::ShiftLeft<23>(exponent)) - splat(1);
  // A Chebyshev fit of log2(1 + f) / f, whose first term is near log2(e) and must not be that.
  // NOLINTBEGIN(modernize-use-std-numbers)
  const Floats ratio = polynomial(f, 1.44269499F, -0.721352931F, 0.480916708F, -0.360225182F,
                                  0.287288882F, -0.249271822F, 0.232652579F, -0.142759734F);
  return hn::MulAdd(ratio, f, hn::ConvertTo(floats, exponent));
}

/// Relative error below 3e-7. Arguments are held to the range -125 to 125.
HWY_INLINE Floats exp2(Floats x) {
  const FloatTag floats;
  const IntTag ints;
  // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
  const Floats magic = splat(0x1.8p23F);
  const Floats held = hn::Min(hn::Max(x, splat(-125)), splat(125));
  const Floats shifted = held + magic;
  const Floats f = held - (shifted - magic);
  // A Chebyshev fit of (2^f - 1) / f, so that 2^0 is exactly 1.
  const Floats power =
      polynomial(f, 1.0F, 0.693147181F, 0.24022349F, 0.0555038101F, 0.00966636852F, 0.00133813027F);
  return hn::BitCast(floats,
                     hn::BitCast(ints, power) + hn::ShiftLeft<23>(hn::BitCast(ints, shifted)));
}

// NOLINTEND(modernize-use-std-numbers)

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
