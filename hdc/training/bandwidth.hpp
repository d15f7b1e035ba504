// The choice of the cosine encoder's scaling and bandwidth, by cross-validation of small models.
#pragma once

#include "hdc/options.hpp"
#include "hdc/progress.hpp"
#include "hdc/random.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

struct EncoderScale {
  Scaling scaling = Scaling::shared;
  double bandwidth = 1;

  bool operator==(const EncoderScale&) const = default;
};

/// Keeps whichever of the two `options` fixes. The work is bounded whatever the size of `train`.
EncoderScale choose_scale(const Schema& schema, const Samples& train, const ModelOptions& options,
                          const RandomStream& random, const Progress& progress);

}  // namespace hdxbar
