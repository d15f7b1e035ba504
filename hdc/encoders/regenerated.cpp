#include "hdc/encoders/regenerated.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace hdxbar {
namespace {

/// A base of the same shape, with `weight_of(feature, dimension)`. For each feature the dimensions
/// come in their order, and for each dimension the features.
template <class WeightOf>
PanelMatrix base_like(const PanelMatrix& old, const WeightOf& weight_of) {
  PanelMatrix base(old.rows(), old.columns());
  for (std::size_t panel = 0; panel < base.panels(); ++panel) {
    const Range columns = block_of(panel, panel_columns, base.columns());
    Matrix<float> values(base.rows(), panel_columns);
    for (std::size_t d = columns.begin; d < columns.end; ++d) {
      for (std::size_t f = 0; f < base.rows(); ++f) values(f, d - columns.begin) = weight_of(f, d);
    }
    base.write(panel, 0, values.values(), 1);
  }
  return base;
}

}  // namespace

std::size_t regenerated_bits(std::size_t features) {
  if (features >= 16) return 1;
  return features >= 8 ? 2 : 4;
}

CosineEncoder regenerate(CosineEncoder encoder, std::size_t bits, const RandomStream& random) {
  const std::size_t per_generator = 32 / bits;
  const std::uint32_t top = (1U << bits) - 1;
  std::vector<std::uint32_t> states(divide_up(encoder.base.rows(), per_generator));
  for (std::size_t g = 0; g < states.size(); ++g) {
    states[g] = static_cast<std::uint32_t>(random.bits(g)) | 1U;  // A state of 0 would stay.
  }
  std::uint32_t fields = 0;
  std::size_t left = 0;
  auto state = states.begin();
  encoder.base = base_like(encoder.base, [&](std::size_t f, std::size_t /*d*/) {
    if (f == 0) state = states.begin();
    if (f == 0 || left == 0) {
      fields = *state = next_state(*state);
      ++state;
      left = per_generator;
    }
    const std::uint32_t level = fields & top;
    fields >>= bits;
    --left;
    return 2 * static_cast<float>(level) - static_cast<float>(top);
  });
  // The odd numbers up to 2^b - 1 have a variance of (4^b - 1) / 3.
  encoder.gain *= drawn_base_sd / std::sqrt(static_cast<float>(top * (top + 2)) / 3);
  for (std::size_t d = 0; d < encoder.phase.size(); ++d) {
    encoder.phase[d] = 0;
    for (int bit = 0; bit < 8; ++bit) encoder.phase[d] += std::ldexp((d >> bit) % 2, -1 - bit);
  }
  return encoder;
}

CosineEncoder round_base(CosineEncoder encoder, std::size_t bits) {
  const auto top = static_cast<float>((1U << bits) - 1);
  const float scale = top / static_cast<float>(std::max(1, encoder.base.peak()));
  encoder.base = base_like(encoder.base, [&](std::size_t f, std::size_t d) {
    return 2 * std::nearbyint((encoder.base(f, d) * scale + top) / 2) - top;
  });
  encoder.gain /= scale;
  return encoder;
}

}  // namespace hdxbar
