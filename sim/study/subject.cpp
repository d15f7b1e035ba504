#include "sim/study/subject.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "hdc/model_file.hpp"
#include "hdc/random.hpp"
#include "sim/study/chip_noise.hpp"
#include "sim/study/factorizer/problems.hpp"
#include "sim/study/held_file.hpp"
#include "sim/study/learning/curriculum.hpp"
#include "sim/study/memory.hpp"
#include "sim/study/stopwatch.hpp"

namespace hdxbar {

ModelOptions model_options(const Settings& settings) {
  ModelOptions options = settings.hdc;
  options.trainer = trainer_of(options);
  if (settings.train_for_noise) options.weight_noise = weight_noise(settings.hardware.array);
  // A sparse base gives a column so little charge that errors which are fixed in charge drown it.
  const AdcOptions& adc = settings.hardware.array.adc;
  if (options.density == 0 && (adc.noise_c > 0 || adc.offset_c > 0)) options.density = 1;
  if (heeds_chip_noise(options) && settings.model_file.empty()) {
    options.noise = measure_chip_noise(settings.hardware, options);
  }
  return options;
}

ModelOptions saved_model_options(const Model& model, const Settings& settings) {
  ModelOptions options = settings.hdc;
  if (!settings.given.contains("chip.query_bits"))
    options.query_bits = model.encoder.shape().code.bits;
  return options;
}

void require_classifying(const Settings& settings, std::string_view command) {
  require(settings.task.kind == Task::classify,
          fmt::format("run.task is {}, but {} is for a chip that only classifies",
                      name_of(settings.task.kind, task_names), command));
}

Inputs read_inputs(const Settings& settings) {
  if (settings.task.kind == Task::factorize) return {std::make_shared<const Dataset>()};
  std::optional<Model> model;
  if (!settings.model_file.empty()) model = load_model(settings.model_file);
  require_memory(synthetic_job_memory(settings, model ? &*model : nullptr));
  // Another split than the model's own would test it on its training samples.
  const std::uint64_t split_seed =
      model && !model->record.imported ? model->record.seed : settings.run.seed;
  auto data = std::make_shared<const Dataset>(
      load_dataset(with_held_file(settings.data), split_seed, model ? &model->schema : nullptr));
  return {std::move(data), std::move(model)};
}

Subject prepare_subject(const Settings& settings, const Progress& progress) {
  Stopwatch watch;
  progress("reading", 0, 1);
  auto [data, model] = read_inputs(settings);
  const double load_s = watch.lap();
  Subject subject = prepare_subject(settings, std::move(data), std::move(model), progress);
  subject.load_s = load_s;
  return subject;
}

Subject train_subject(const Settings& settings, std::shared_ptr<const Dataset> data,
                      std::optional<Model> model, const Progress& progress) {
  Stopwatch watch;
  Subject subject{.data = std::move(data)};
  const Dataset& read = *subject.data;
  require_memory(job_memory(read, settings, model ? &*model : nullptr));
  if (model) adapt_model(*model, read.train, saved_model_options(*model, settings));
  subject.model = model ? std::move(*model)
                        : train_model(read.schema, read.train, model_options(settings),
                                      settings.run.seed, progress);
  subject.train_s = watch.lap();

  subject.training_queries = calibration_samples(read.train, settings.hdc);
  return subject;
}

Subject prepare_subject(const Settings& settings, std::shared_ptr<const Dataset> data,
                        std::optional<Model> model, const Progress& progress) {
  if (settings.job != Job::run) require_classifying(settings, "this command");
  if (settings.task.kind == Task::factorize) return factorizer_subject(settings, progress);
  const bool learns = settings.task.kind == Task::learn;
  Subject subject = (learns ? first_subject : train_subject)(settings, std::move(data),
                                                             std::move(model), progress);
  const Dataset& read = *subject.data;

  // Files are often sorted by class, so the first so many samples would not be a fair choice.
  subject.chosen = RandomStream(settings.run.seed).fork("queries").permutation(read.test.size());
  if (settings.run.queries > 0)
    subject.chosen.resize(std::min(settings.run.queries, read.test.size()));
  std::ranges::sort(subject.chosen);
  subject.queries = select(read.test, subject.chosen);

  if (learns) learn_in_software(subject, settings, progress);

  Stopwatch watch;
  subject.encoded = encode(subject.model.encoder, subject.queries);
  subject.reference = classify(subject.model.cascade, subject.encoded);
  subject.inference_s = watch.lap();
  subject.top5_accuracy =
      top_k_accuracy(subject.model.cascade, subject.encoded, subject.queries.labels, 5);
  return subject;
}

}  // namespace hdxbar
