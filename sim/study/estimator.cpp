#include "sim/study/estimator.hpp"

#include <algorithm>
#include <numeric>

#include "hdc/error.hpp"
#include "hdc/model_file.hpp"
#include "hdc/parallel.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/input_files.hpp"

namespace hdxbar {
namespace {

/// The estimator's model with these queries, for a run of one chip.
Subject subject_for(const Estimator& estimator, Settings& settings, Samples queries) {
  require(estimator.calibration.size() > 0,
          "a chip sets the range of its ADCs on training samples, which a model file does not "
          "hold; load the model with calibration=(X, y)");
  queries.labels.assign(queries.size(), 0);  // Only the answers are used, and not their score.
  settings.run.chips = 1;
  settings.run.queries = 0;
  Subject subject =
      prepare_subject(settings,
                      std::make_shared<const Dataset>(Dataset{.schema = estimator.model.schema,
                                                              .train = estimator.calibration,
                                                              .test = std::move(queries)}),
                      estimator.model);
  if (estimator.calibration.size() <= most_calibration_samples &&
      settings.hardware.design == DesignKind::pcm) {
    subject.training_queries = estimator.calibration;
  }
  if (estimator.course) {
    settings = with(settings, std::vector<Assignment>{{"run.task", "learn"}});
    check_learning(settings);
    subject.curriculum = std::make_shared<const Curriculum>(*estimator.course);
  }
  return subject;
}

/// What `in_software(queries)` gives, or with a chip `on_chip(subject, settings)`.
template <class InSoftware, class OnChip>
auto ask(const Estimator& estimator, Settings settings, const HeldSamples& samples, bool has_chip,
         const InSoftware& in_software, const OnChip& on_chip) {
  decltype(in_software(Samples())) found;
  with_threads(settings.run.threads, [&] {
    Samples queries = held_queries(samples, settings.data, estimator.model.schema);
    if (!has_chip) {
      found = in_software(queries);
      return;
    }
    const Subject subject = subject_for(estimator, settings, std::move(queries));
    found = on_chip(subject, settings);
  });
  return found;
}

Samples calibration_of(const Samples& train, const Settings& settings) {
  return settings.hardware.design == DesignKind::digital ? train
                                                         : calibration_samples(train, settings.hdc);
}

}  // namespace

Estimator train_estimator(const Settings& settings, const HeldSamples& samples,
                          const Progress& progress) {
  require(settings.model_file.empty() && !settings.train_on_chip && settings.data.window == 0,
          "a Classifier trains one model on single rows; use Classifier.load() for a saved model, "
          "and hdxbar.run() for hdc.train_on_chip and data.window");
  Settings training = settings;
  training.job = Job::train;
  Subject subject;
  with_threads(settings.run.threads, [&] {
    subject = train_subject(
        training, std::make_shared<const Dataset>(held_training_set(samples, settings.data)), {},
        progress);
  });
  return {std::move(subject.model), calibration_of(subject.data->train, settings),
          input_files(settings)};
}

Estimator adopt_model(Model model, const Settings& settings, const HeldSamples* calibration) {
  Estimator estimator{std::move(model), {}, input_files(settings)};
  if (calibration == nullptr) return estimator;
  const Samples train = held_queries(*calibration, settings.data, estimator.model.schema);
  const auto unknown = std::ranges::find_if(train.labels, [](Label label) { return label < 0; });
  if (unknown != train.labels.end()) {
    throw InputError("calibration has the label '" +
                     calibration->labels[unknown - train.labels.begin()] +
                     "', which is not a class of the model");
  }
  estimator.calibration = calibration_of(train, settings);
  return estimator;
}

void teach_estimator(Estimator& estimator, const Settings& settings, const HeldSamples* samples,
                     std::span<const std::string> classes) {
  require(estimator.calibration.size() > 0,
          "the size of an update comes from training samples, which a model file does not hold; "
          "load the model with calibration=(X, y)");
  Schema schema = estimator.model.schema;
  for (const std::string& name : classes) {
    if (std::ranges::count(schema.classes, name) == 0) schema.classes.push_back(name);
  }
  const std::size_t count = schema.classes.size();
  require(count <= most_classes,
          "a model takes at most " + std::to_string(most_classes) + " classes");
  Lecture lecture{std::make_shared<const Samples>(
      samples == nullptr
          ? Samples()
          : training_samples(held_queries(*samples, settings.data, schema), settings.hdc))};
  lecture.order.resize(lecture.pool->size());
  std::ranges::iota(lecture.order, std::size_t{0});

  with_threads(settings.run.threads, [&] {
    if (!estimator.course) {
      std::vector<bool> known(estimator.model.schema.classes.size());
      for (const Branch branch : estimator.model.cascade.branches) {
        if (branch.is_class) known[branch.index] = true;
      }
      const Samples& typical = estimator.calibration;
      estimator.learner = start_learner(estimator.model, known,
                                        typical.size() > most_calibration_samples
                                            ? calibration_samples(typical, settings.hdc)
                                            : typical,
                                        settings);
      estimator.course = {
          .first = estimator.model,
          .first_samples = std::make_shared<const Samples>(typical),
          .known = std::move(known),
          .resumed = std::make_shared<std::map<std::string, Curriculum::Resumed>>()};
    }
    Curriculum& course = estimator.course.value();
    OnlineLearner& learner = estimator.learner.value();
    course.first.cascade = class_vectors(course.first.cascade, count);
    course.first.schema = estimator.model.schema = schema;
    course.known.resize(count);
    learner.grow(count);
    attend(learner, course.first.encoder, lecture, settings.task.online.write_every);
    if (!lecture.order.empty()) course.lectures.push_back(std::move(lecture));
    estimator.model.cascade = learner.searched();
    estimator.model.record.recipe.reset();  // No training by it would give these vectors.
  });
}

std::vector<Label> estimator_answers(const Estimator& estimator, const Settings& settings,
                                     const HeldSamples& samples, std::optional<std::size_t> chip,
                                     const Progress& progress) {
  return ask(
      estimator, settings, samples, chip.has_value(),
      [&](const Samples& queries) { return predict(estimator.model, queries).labels; },
      [&](const Subject& subject, const Settings& own) {
        return run_chips(subject, own, plan_for(subject, own), progress, *chip).first_chip;
      });
}

ClassScores estimator_scores(const Estimator& estimator, const Settings& settings,
                             const HeldSamples& samples, std::optional<std::size_t> chip,
                             const Progress& progress) {
  const Model& model = estimator.model;
  return ask(
      estimator, settings, samples, chip.has_value(),
      [&](const Samples& queries) {
        return class_scores(model.cascade, model.schema.classes.size(),
                            encode(model.encoder, queries));
      },
      [&](const Subject& subject, const Settings& own) {
        return scores_on_chip(subject, own, *chip, progress);
      });
}

BitMatrix estimator_encodings(const Estimator& estimator, Settings settings,
                              const HeldSamples& samples, std::optional<std::size_t> chip,
                              const Progress& progress) {
  settings.hardware.search = Placement::software;  // So that the whole of each query is encoded.
  // What it has learnt since changes no hypervector.
  return ask(
      {estimator.model, estimator.calibration}, settings, samples, chip.has_value(),
      [&](const Samples& queries) { return encode(estimator.model.encoder, queries); },
      [&](const Subject& subject, const Settings& own) {
        return queries_on_chip(subject, own, *chip, progress);
      });
}

std::vector<ArrayConductances> estimator_conductances(const Estimator& estimator, Settings settings,
                                                      std::size_t chip) {
  std::vector<ArrayConductances> arrays;
  with_threads(settings.run.threads, [&] {
    const Subject subject = subject_for(estimator, settings, estimator.calibration);
    arrays = conductances_on_chip(subject, settings, chip);
  });
  return arrays;
}

void save_estimator(const Estimator& estimator, const std::filesystem::path& file) {
  check_output(file, estimator.inputs);
  save_model(estimator.model, file);
}

}  // namespace hdxbar
