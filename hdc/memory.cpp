#include "hdc/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "hdc/encoders/encoder.hpp"
#include "hdc/encoders/text.hpp"
#include "hdc/error.hpp"

namespace hdxbar {
namespace {

constexpr double program_bytes = 25e6;

/// From the start of some of the texts, which is enough for an estimate.
std::size_t alphabet_size(std::span<const std::string> texts) {
  std::vector<std::string> some;
  for (std::size_t i = 0; i < texts.size(); i += divide_up(texts.size(), 256)) {
    some.push_back(texts[i].substr(0, 1024));
  }
  return find_alphabet(some).size();
}

/// A batch system such as Slurm sets its limit on a group above the process's own.
double control_group_limit() {
  double least = HUGE_VAL;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    std::filesystem::path folder = "/sys/fs";
    for (const auto& part : std::filesystem::path("cgroup" + line.substr(3))) {
      folder /= part;
      double limit = 0;
      if (std::ifstream(folder / "memory.max") >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

}  // namespace

TaskSize task_size(std::size_t samples, std::size_t features, std::size_t classes,
                   const ModelOptions& options) {
  const EncoderKind encoder = options.encoder == EncoderKind::automatic
                                  ? resolve_encoder(options.encoder, SampleKind::features)
                                  : options.encoder;
  const std::size_t levels = encoder_type(encoder).has_levels ? options.levels : 0;
  double vectors_per_class = 1;
  if (options.cascade == CascadeKind::balanced) vectors_per_class = 1.25;
  if (options.cascade == CascadeKind::waterfall) vectors_per_class = 2;
  if (options.cascade == CascadeKind::progressive) vectors_per_class = 2.4;
  const bool given = encoder == EncoderKind::given;
  return {.encoder = encoder,
          .dimensions = static_cast<double>(given ? features : options.dimensions),
          .query_bits = static_cast<double>(given ? options.query_bits : 1),
          .samples = static_cast<double>(samples),
          .classes = static_cast<double>(classes),
          .items = static_cast<double>(given ? 0 : features + levels),
          .vectors = vectors_per_class * static_cast<double>(classes)};
}

TaskSize task_size(const Schema& schema, const Samples& train, const ModelOptions& options) {
  ModelOptions resolved = options;
  resolved.encoder = resolve_encoder(options, schema.kind);
  const std::size_t steps =
      encoder_type(resolved.encoder).takes.front() == SampleKind::signal ? schema.window : 1;
  TaskSize task =
      task_size(train.size(), train.features.columns() / steps, schema.classes.size(), resolved);
  if (train.texts.empty()) return task;

  double pieces = 0;
  for (const std::string& text : train.texts) {
    if (text.size() > long_text_bytes) pieces += static_cast<double>(text.size());
  }
  task.samples += std::min(pieces / static_cast<double>(options.piece_length),
                           static_cast<double>(most_pieces(options.dimensions)));
  task.items = static_cast<double>(alphabet_size(train.texts));
  return task;
}

std::size_t most_pieces(std::size_t dimensions) {
  // A piece has its text and its indices too, which count where the dimensions are few.
  return (std::size_t{256} << 20U) /
         std::max<std::size_t>(padded_words(dimensions) * sizeof(Word), 1024);
}

double bytes_of(const Samples& samples) {
  std::size_t bytes = samples.features.values().size_bytes() + samples.size() * sizeof(Label);
  for (const std::string& text : samples.texts) bytes += sizeof(std::string) + text.size();
  return static_cast<double>(bytes);
}

double query_bytes(const TaskSize& task) {
  return task.query_bits *
         static_cast<double>(padded_words(static_cast<std::size_t>(task.dimensions)) *
                             sizeof(Word));
}

MemoryPart model_memory(const TaskSize& task) {
  return {task.dimensions *
              (task.items * encoder_type(task.encoder).item_bytes + task.vectors * sizeof(float)),
          "the model", "lower hdc.dimensions"};
}

std::vector<MemoryPart> training_memory(const TaskSize& task, const ModelOptions& options) {
  // Besides the model: the learner's weights and codes, and copies between its stages. The
  // waterfall holds several whole trees at once.
  const double per_weight = options.cascade == CascadeKind::waterfall ? 48 : 14;
  const double held_out = options.cascade == CascadeKind::none ? 0 : options.validation;
  constexpr double index_bytes = 48;
  // A learned base and its vectors are floats with two moments each, beside a batch of bits, their
  // slopes, and the standardised samples.
  const double learning = options.base == BaseKind::random
                              ? 0
                              : task.dimensions * (20 * task.items + 24 * task.vectors + 1024) +
                                    4 * task.samples * task.items;
  // A pilot base has queries of its own, and a stage has its part of both.
  const double copies = 1 + held_out + (options.base == BaseKind::learned ? 1 : 0) +
                        (options.cascade == CascadeKind::progressive ? 1.5 : 0);
  // Each stage keeps scores and probabilities of the validation samples.
  const double stage_scores =
      options.cascade == CascadeKind::progressive ? 64 * held_out * task.classes : 0;
  return {model_memory(task),
          {learning, "learning the base", "lower hdc.dimensions"},
          {task.dimensions * task.classes * per_weight,
           fmt::format("training {} classes", task.classes), "lower hdc.dimensions"},
          {task.samples * (query_bytes(task) * copies + stage_scores + index_bytes),
           fmt::format("{} encoded training samples", task.samples),
           "lower hdc.dimensions, or train on fewer samples"}};
}

double total_bytes(std::span<const MemoryPart> parts) {
  double bytes = program_bytes;
  for (const MemoryPart& part : parts) bytes += part.bytes;
  return bytes;
}

double allowed_bytes() {
  double allowed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      allowed = std::min(allowed, static_cast<double>(limit.rlim_cur));
    }
  }
  return std::min(allowed, control_group_limit());
}

void require_memory(std::span<const MemoryPart> parts) {
  const double needed = total_bytes(parts);
  if (needed <= allowed_bytes()) return;
  const MemoryPart& largest = *std::ranges::max_element(parts, {}, &MemoryPart::bytes);
  throw InputError(fmt::format(
      "the job needs about {:.3g} GB, with {:.3g} GB for {}, and this process may use {:.3g} GB; "
      "{}",
      needed / 1e9, largest.bytes / 1e9, largest.name, allowed_bytes() / 1e9, largest.remedy));
}

}  // namespace hdxbar
