// The model that a team would build for a digital chip, given one for the same task.
#pragma once

#include <cstddef>

#include "hdc/model.hpp"

namespace hdxbar {

struct DigitalModel {
  Model model;  ///< Its weights have at most 256 levels.
  /// Of a weight of the cosine encoder's base; 0 if there is none to encode with.
  std::size_t base_bits = 0;
  bool regenerated = false;  ///< If not, the base has to be stored.
};

struct DigitalNeeds {
  bool encodes = true;  ///< If not, the encoder stays as it is.
  std::size_t weight_bits = 0;
};

/// If `given` was trained on `train`, this is trained as it was, with the same trainer, scale and
/// seed, but for a regenerated base, with XOR binding, and without regard to any PCM cell.
/// Otherwise it approximates `given`, with a stored base of 8 bits.
///
/// With `weight_bits` of 0, the weights get the fewest of 1, 2, 3, 4 or 8 bits that cost no more
/// than half a point of accuracy on the training samples and on held-out ones, by one standard
/// error.
DigitalModel digital_model(const Model& given, const Samples& train, ModelOptions options,
                           DigitalNeeds needs, const Progress& progress = no_progress);

}  // namespace hdxbar
