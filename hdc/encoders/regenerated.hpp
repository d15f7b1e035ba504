// A cosine encoder that a digital chip need not store: shift registers regenerate its base, and a
// counter gives its phases.
#pragma once

#include <cstddef>
#include <cstdint>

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

/// The bits of a base weight. One is enough where a projection sums many features, and so is nearly
/// normal. With few features, signs alone would give only a few directions.
std::size_t regenerated_bits(std::size_t features);

/// The encoder with its scale and bandwidth, and a new base and phases.
///
/// Each generator serves 32 / `bits` features, and steps once for each dimension. A weight is
/// 2 x - (2^bits - 1) for its field x of the state. A phase is the dimension's number, with its low
/// 8 bits reversed, in 1/256 turns. `bits` divides 32.
CosineEncoder regenerate(CosineEncoder encoder, std::size_t bits, const RandomStream& random);

/// The encoder with its own base, rounded to such weights.
CosineEncoder round_base(CosineEncoder encoder, std::size_t bits);

}  // namespace hdxbar
