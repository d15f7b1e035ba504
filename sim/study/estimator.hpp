// Training and answering as two separate steps, on samples that the caller holds in memory.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "hdc/io/outputs.hpp"
#include "sim/chip/observe.hpp"
#include "sim/study/learning/curriculum.hpp"
#include "workloads/held.hpp"

namespace hdxbar {

struct Estimator {
  Model model;
  /// The training samples on which a chip calibrates itself. For a digital chip, which trains a
  /// model of its own, they are all there are.
  Samples calibration;
  std::vector<InputFile> inputs = {};  ///< The configs that it was trained by.
  /// Once it has gone on learning. `model` is then what the software has learnt, and each chip
  /// takes the lectures when it is next asked.
  std::optional<Curriculum> course = {};
  std::optional<OnlineLearner> learner = {};
};

Estimator train_estimator(const Settings& settings, const HeldSamples& samples,
                          const Progress& progress = no_progress);

/// For a model that was trained before. Without labelled samples to calibrate on, only the software
/// can answer.
Estimator adopt_model(Model model, const Settings& settings, const HeldSamples* calibration);

/// Streams labelled samples through it, as `hdxbar learn` does. `classes` has their labels, and may
/// name further ones that are yet to come.
void teach_estimator(Estimator& estimator, const Settings& settings, const HeldSamples* samples,
                     std::span<const std::string> classes);

/// The answers of chip number `chip`, or without one those of the software.
std::vector<Label> estimator_answers(const Estimator& estimator, const Settings& settings,
                                     const HeldSamples& samples, std::optional<std::size_t> chip,
                                     const Progress& progress = no_progress);

/// Likewise, the scores of the classes.
ClassScores estimator_scores(const Estimator& estimator, const Settings& settings,
                             const HeldSamples& samples, std::optional<std::size_t> chip,
                             const Progress& progress = no_progress);

/// Likewise, the hypervectors.
BitMatrix estimator_encodings(const Estimator& estimator, Settings settings,
                              const HeldSamples& samples, std::optional<std::size_t> chip,
                              const Progress& progress = no_progress);

std::vector<ArrayConductances> estimator_conductances(const Estimator& estimator, Settings settings,
                                                      std::size_t chip);

/// Saves the model. Throws an InputError if that would replace one of the inputs.
void save_estimator(const Estimator& estimator, const std::filesystem::path& file);

}  // namespace hdxbar
