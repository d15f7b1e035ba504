// Packed bits as the masks of vector operations.
#if defined(HDXBAR_SIMD_MASK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HDXBAR_SIMD_MASK_INL
#undef HDXBAR_SIMD_MASK_INL
#else
#define HDXBAR_SIMD_MASK_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <cstring>

#include "hdc/matrix.hpp"
#include "hdc/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {

/// The bits from `first_bit` on, which is a multiple of 8, one to a lane.
template <class Tag>
HWY_INLINE auto mask_at(Tag tag, const Word* words, std::size_t first_bit) {
  return hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(words) + first_bit / 8);
}

/// The same for float lanes, of which there may be only four to a vector.
HWY_INLINE auto float_mask_at(const Word* words, std::size_t first_bit) {
  if constexpr (float_lanes >= 8) {
    return mask_at(FloatTag(), words, first_bit);
  } else {
    const Word shifted = words[first_bit / word_bits] >> (first_bit % word_bits);
    return mask_at(FloatTag(), &shifted, 0);
  }
}

/// One instruction on targets with mask registers, and two on the others.
template <class Mask, class Vector>
HWY_INLINE Vector add_where(Mask mask, Vector sum, Vector amount) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Given the portable form, GCC copies each running sum twice for every addition.
  static_assert(sizeof(hn::TFromV<Vector>) == 1);
  asm("vpaddb %2, %0, %0%{%1%}" : "+v"(sum.raw) : "Yk"(mask.raw), "v"(amount.raw));
  return sum;
#else
  return sum + hn::IfThenElseZero(mask, amount);
#endif
}

/// The 32 bits that `test` gives, as masks over float lanes, for the offsets below 32.
template <class Tag, class Test>
HWY_INLINE std::uint32_t collect_bits(Tag tag, const Test& test) {
  std::uint32_t bits = 0;
  for (std::size_t offset = 0; offset < 32; offset += float_lanes) {
    std::uint64_t part = 0;
    hn::StoreMaskBits(tag, test(offset), reinterpret_cast<std::uint8_t*>(&part));
    bits |= static_cast<std::uint32_t>(part << offset);
  }
  return bits;
}

HWY_INLINE void store_bits(std::uint32_t bits, Word* words, std::size_t first_bit) {
  std::memcpy(reinterpret_cast<std::uint8_t*>(words) + first_bit / 8, &bits, sizeof bits);
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
