#include "sim/study/factorizer/problems.hpp"

#include <algorithm>

#include "hdc/encoders/given.hpp"
#include "hdc/factorizer.hpp"
#include "sim/chip/factorizer.hpp"
#include "sim/study/chip_memory.hpp"
#include "sim/study/stopwatch.hpp"

namespace hdxbar {
namespace {

std::size_t count_problems(const Settings& settings) {
  return settings.run.queries == 0 ? 100 : settings.run.queries;
}

}  // namespace

void check_factorizer(const Settings& settings) {
  const std::size_t dimensions = settings.hdc.dimensions;
  const FactorizerOptions network = settled_options(settings.task.factorizer, dimensions);
  validate_factorizer(settings.hardware, dimensions);
  // Its two arrays are as large as those of a classifier with so many features and classes.
  const auto vectors = static_cast<double>(network.codebook);
  const auto problems = static_cast<double>(count_problems(settings));
  const TaskSize task{
      .dimensions = static_cast<double>(dimensions), .items = vectors, .vectors = vectors};
  std::vector<MemoryPart> parts = chip_memory(task, problems, {.array = settings.hardware.array});
  parts.push_back({2 * sizeof(float) * task.dimensions * vectors, "the codebook",
                   "lower hdc.dimensions or factorizer.codebook"});
  parts.push_back({problems * (query_bytes(task) + 128 + 64 * static_cast<double>(network.factors)),
                   "the problems", "lower run.queries"});
  require_memory(parts);
}

Subject factorizer_subject(const Settings& settings, const Progress& progress) {
  check_factorizer(settings);
  const std::size_t dimensions = settings.hdc.dimensions;
  const std::size_t count = count_problems(settings);
  const RandomStream random = RandomStream(settings.run.seed).fork("factorizer");
  auto task = std::make_shared<FactorizerTask>();
  task->network = settled_options(settings.task.factorizer, dimensions);
  task->codebook = draw_codebook(task->network.codebook, dimensions, random.fork("codebook"));
  auto [products, factors] =
      draw_problems(task->codebook, task->network.factors, count, random.fork("problems"));

  Subject subject{.model = {.encoder = GivenEncoder{dimensions}, .record = {.imported = true}},
                  .queries = {.features = {count, 0},
                              .labels = {factors.values().begin(), factors.values().end()}},
                  .encoded = std::move(products),
                  .factorizer = task};
  for (std::size_t row = 0; row < task->network.codebook; ++row) {
    subject.model.schema.classes.push_back(std::to_string(row));
  }
  for (std::size_t i = 0; i < count; ++i) subject.chosen.resize((i + 1) * task->network.factors, i);
  subject.data = std::make_shared<const Dataset>(
      Dataset{.name = "factorizer", .schema = subject.model.schema, .test = subject.queries});

  Stopwatch watch;
  const Factorization found = factorize(task->codebook, subject.encoded, task->network, progress);
  subject.inference_s = watch.lap();
  for (const std::size_t own : found.iterations) ++task->iterations[static_cast<std::int64_t>(own)];
  subject.reference = {
      .labels = {found.factors.values().begin(), found.factors.values().end()},
      .comparisons_per_query = mean_of(task->iterations) *
                               static_cast<double>(task->network.factors * task->network.codebook),
      .dimensions_per_query = static_cast<double>(dimensions)};
  subject.top5_accuracy = NAN;
  return subject;
}

void describe_factorizer(const Subject& subject, Result& result) {
  result.reference.iterations = subject.factorizer->iterations;
  result.reference.stages.clear();
  result.settings.task.factorizer = subject.factorizer->network;
}

}  // namespace hdxbar
