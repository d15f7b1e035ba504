// A base that is trained with the class vectors, and the choice of how.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "hdc/progress.hpp"
#include "hdc/training/joint.hpp"

namespace hdxbar {

struct LearnedBase {
  JointModel model;
  /// The same without the held-out samples, on which it can therefore judge a cascade.
  std::optional<JointModel> pilot;
  double input_noise = 0;
  std::vector<EpochRecord> curve;
};

struct BaseTask {
  const CosineEncoder& start;
  const Samples& train;
  std::size_t classes = 0;
  const Split& split;
  bool wants_pilot = false;
  std::vector<std::size_t> prefixes;  ///< As in JointTask.
  const ModelOptions& options;
  RandomStream random;
  const Progress& progress;
};

/// The epochs of a learned base that is given no number.
std::size_t usual_base_epochs(std::size_t samples, std::size_t features, std::size_t classes,
                              std::size_t dimensions);

/// Unless the options fix the noise on the inputs, short trials on the split choose it.
LearnedBase learn_base(const BaseTask& task);

}  // namespace hdxbar
