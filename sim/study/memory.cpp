#include "sim/study/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/study/chip_memory.hpp"
#include "sim/study/reliability/campaign.hpp"

namespace hdxbar {
namespace {

using Parts = std::vector<MemoryPart>;

Parts joined(Parts first, const Parts& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Stages follow each other, so only the greatest counts.
Parts greatest_stage(std::initializer_list<Parts> stages) {
  return std::ranges::max(stages, {}, [](const Parts& parts) { return total_bytes(parts); });
}

TaskSize with_model(TaskSize task, const Model& model) {
  task.encoder = kind_of(model.encoder);
  task.dimensions = static_cast<double>(dimensions_of(model.encoder));
  task.query_bits = static_cast<double>(model.encoder.shape().code.bits);
  task.vectors = 0;
  for (const Cascade* stage : stages_of(model.cascade)) {
    task.vectors += static_cast<double>(stage->weights.values().size()) / task.dimensions;
  }
  task.items = static_cast<double>(model.encoder.shape().items);
  return task;
}

/// `sample_bytes` is the size of one of the `tests` test samples.
Parts stages_of(TaskSize task, const MemoryPart& data, double tests, double sample_bytes,
                const Settings& settings, const Model* model) {
  if (model != nullptr) task = with_model(task, *model);
  const Parts training = training_memory(task, settings.hdc);
  const auto wanted = static_cast<double>(settings.run.queries);
  const double queries = wanted > 0 ? std::min(wanted, tests) : tests;
  constexpr double answer_bytes = 128;  // A request, and its answers and counts.
  const MemoryPart kept = model_memory(task);
  Parts testing{kept,
                {queries * (sample_bytes + query_bytes(task) + answer_bytes),
                 fmt::format("{} queries", queries), "lower run.queries"}};
  Parts twin;
  if (settings.job == Job::train) {
    testing.push_back({3 * kept.bytes, "saving the model", kept.remedy});
  } else {
    // The digital chip trains a model of its own, and then times a plain PCM chip.
    const Parts plain = chip_memory(task, 32, {.storage = settings.hardware.storage});
    twin = joined(testing, greatest_stage({training, plain}));
    twin.push_back({2 * kept.bytes, "the digital chip", kept.remedy});
    if (!settings.digital_twin && settings.hardware.design == DesignKind::pcm) twin.clear();
    testing = joined(testing, chip_memory(task, queries, settings.hardware));
    if (settings.train_on_chip) testing = joined(testing, training);
  }
  // The log of the injections takes more than they do.
  testing.push_back({static_cast<double>(settings.injections) * 2.3 * sizeof(Injection),
                     fmt::format("{} injections", settings.injections), "lower --injections"});
  return joined({data}, greatest_stage({model == nullptr ? training : Parts(), testing, twin}));
}

}  // namespace

Parts job_memory(const Dataset& data, const Settings& settings, const Model* model) {
  ModelOptions options = settings.hdc;
  if (model != nullptr) options.encoder = kind_of(model->encoder);
  const auto tests = static_cast<double>(data.test.size());
  const double test_bytes = bytes_of(data.test);
  return stages_of(task_size(data.schema, data.train, options),
                   {bytes_of(data.train) + test_bytes, "the data", "use a part of it"}, tests,
                   test_bytes / std::max(tests, 1.0), settings, model);
}

Parts synthetic_job_memory(const Settings& settings, const Model* model) {
  if (!settings.data.train.empty() || settings.data.set != "synthetic") return {};
  const SyntheticOptions& set = settings.data.synthetic;
  const std::size_t rows = set.classes * set.samples_per_class;
  const std::size_t tests = rows / 5;
  const auto row_bytes = static_cast<double>(set.features * sizeof(float) + sizeof(Label));
  const auto data = [&](double bytes_per_row) {
    return MemoryPart{static_cast<double>(rows) * bytes_per_row,
                      fmt::format("{} synthetic samples of {} features", rows, set.features),
                      "lower data.synthetic.samples_per_class or data.synthetic.features"};
  };
  // While it is split there are two copies of it, with labels as text and lists of rows.
  return greatest_stage(
      {{data(2 * row_bytes + 80)},
       stages_of(task_size(rows - tests, set.features, set.classes, settings.hdc), data(row_bytes),
                 static_cast<double>(tests), row_bytes, settings, model)});
}

}  // namespace hdxbar
