// A cosine encoder that a digital chip need not store: shift registers regenerate its base, and a
// counter gives its phases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hdc/encoders/cosine.hpp"

namespace hdxbar {

/// One step of a generator: Marsaglia's xorshift32. It is linear, so it steps an error in the state
/// as it steps the state.
constexpr std::uint32_t next_state(std::uint32_t state) {
  state ^= state << 13U;
  state ^= state >> 17U;
  return state ^ (state << 5U);
}
/// The XOR gates of that step.
inline constexpr std::size_t generator_gates = (32 - 13) + (32 - 17) + (32 - 5);

/// How a weight comes from a word of up to 32 bits: its level is the sum of so many fields.
struct LevelCode {
  std::size_t fields = 1;
  std::size_t field_bits = 1;

  std::size_t bits() const { return fields * field_bits; }
  /// The highest level.
  int top() const { return static_cast<int>(fields * ((1U << field_bits) - 1)); }
  /// The level at a place of the word.
  int level(std::uint32_t word, std::size_t place) const {
    int sum = 0;
    for (std::size_t field = place * fields; field < (place + 1) * fields; ++field) {
      sum += static_cast<int>((word >> (field * field_bits)) & ((1U << field_bits) - 1));
    }
    return sum;
  }
};

/// The cheapest weights that project such samples much as normal ones do. Signs are enough where
/// many features add up in a projection. Where a few dominate, signs would give only a few
/// directions, and would make samples that lie whole turns apart look alike.
LevelCode choose_level_code(const CosineEncoder& encoder, const Matrix<float>& features);

struct RegeneratedEncoder {
  CosineEncoder encoder;
  std::vector<std::uint32_t> states;  ///< Of all generators, dimension after dimension.
};

/// The encoder with its scale and bandwidth, and a new base and phases.
///
/// Each generator serves as many features as fit its 32 bits, and steps once for each dimension.
/// Level x is the weight 2 x - top. A phase is the dimension's number, with its low 8 bits
/// reversed, in 1/256 turns.
RegeneratedEncoder regenerate(CosineEncoder encoder, LevelCode code, const RandomStream& random);

/// The encoder with its own base, rounded to such weights of one field.
CosineEncoder round_base(CosineEncoder encoder, std::size_t bits);

}  // namespace hdxbar
