// What chips that learn start from, the samples that they are then given, and what the software
// makes of those.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/blocks/learning.hpp"
#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

/// A stretch of the stream, for one simulation. It ends with a write.
struct Lecture {
  std::shared_ptr<const Samples> pool;
  std::vector<std::size_t> order;  ///< Into the pool.
  bool tested = false;             ///< Whether a test comes before it.
};

struct Curriculum {
  Model first;  ///< Flat, with a vector for every class. Only those of the known ones count.
  std::shared_ptr<const Samples> first_samples;
  std::vector<bool> known;
  std::vector<Lecture> lectures;
  LearningCurve curve;  ///< Of the software.

  /// A chip's state after so many lectures.
  using Resumed = std::pair<std::size_t, LearningState>;
  /// If there is one, chips go on from where they were. A key names a chip and its settings.
  std::shared_ptr<std::map<std::string, Resumed>> resumed;
};

/// Throws an InputError for settings under which no chip can learn.
void check_learning(const Settings& settings);

/// As train_subject(), with the first model and the stream that the settings describe.
Subject first_subject(const Settings& settings, std::shared_ptr<const Dataset> data,
                      std::optional<Model> model, const Progress& progress);

/// Gives such a subject, once it has its queries, the software's last model and its curve.
void learn_in_software(Subject& subject, const Settings& settings, const Progress& progress);

/// A learner that starts from `model`, which is the first or a design's own form of it.
OnlineLearner start_learner(const Model& model, const std::vector<bool>& known,
                            const Samples& typical, const Settings& settings);

void attend(OnlineLearner& learner, const Encoder& encoder, const Lecture& lecture,
            std::size_t write_every);

LearningPoint point_of(std::size_t samples, std::span<const Label> answers,
                       std::span<const Label> labels, const std::vector<bool>& known);

}  // namespace hdxbar
