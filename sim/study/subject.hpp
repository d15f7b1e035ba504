// What a study is about: data, a model, and the software's answers. Many designs can share one.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hdc/model.hpp"
#include "sim/chip/design.hpp"
#include "sim/settings/settings.hpp"
#include "workloads/dataset.hpp"

namespace hdxbar {

struct Curriculum;
struct FactorizerTask;

struct Subject {
  std::shared_ptr<const Dataset> data;
  Model model;
  Samples training_queries;  ///< Some training samples, of a query's size, to calibrate chips on.

  std::vector<std::size_t> chosen;  ///< The test samples that serve as queries.
  Samples queries;
  BitMatrix encoded;
  Classification reference;
  double top5_accuracy = 0;
  /// Set if the chips are to learn. `model` is then what the software has learnt by the end.
  std::shared_ptr<const Curriculum> curriculum;
  /// Set if they are to factorize. `encoded` has the products, and each list of labels their
  /// factors.
  std::shared_ptr<const FactorizerTask> factorizer;
  /// Kept by diagnose_software(), so that the designs that share a model share its trials.
  mutable std::optional<std::string> diagnosis;
  /// Likewise, the digital chip's model and results.
  mutable Memo memo;

  double load_s = 0;
  double train_s = 0;
  double inference_s = 0;  ///< Of the software, from raw samples to labels.
};

struct Inputs {
  std::shared_ptr<const Dataset> data;
  std::optional<Model> model;  ///< If hdc.model names one.
};

/// Throws an InputError that names the command, unless run.task is classify.
void require_classifying(const Settings& settings, std::string_view command);

Inputs read_inputs(const Settings& settings);

/// Reads the data, and loads or trains the model.
Subject prepare_subject(const Settings& settings, const Progress& progress = no_progress);

/// The same for data that is at hand, and perhaps a model too.
Subject prepare_subject(const Settings& settings, std::shared_ptr<const Dataset> data,
                        std::optional<Model> model = {}, const Progress& progress = no_progress);

/// The first half of that: a subject with its model and its training_queries, and no queries yet.
Subject train_subject(const Settings& settings, std::shared_ptr<const Dataset> data,
                      std::optional<Model> model = {}, const Progress& progress = no_progress);

/// How a model is trained for the chip that the settings describe.
ModelOptions model_options(const Settings& settings);
/// How a finished one is adapted to it.
ModelOptions saved_model_options(const Model& model, const Settings& settings);

}  // namespace hdxbar
