#include "hdc/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hdc/cascade/trees.hpp"
#include "hdc/encoders/text.hpp"
#include "hdc/error.hpp"
#include "hdc/memory.hpp"
#include "hdc/origins.hpp"
#include "hdc/training/cells.hpp"

namespace hdxbar {
namespace {

void check_options(const ModelOptions& options) {
  require(options.dimensions >= 1 && options.dimensions <= max_dimensions,
          fmt::format("hdc.dimensions must be from 1 to {}", max_dimensions));
  require(options.ngram >= 1 && options.ngram <= max_ngram,
          fmt::format("hdc.ngram must be from 1 to {}", max_ngram));
  require(options.levels >= 2 && options.levels <= max_levels,
          fmt::format("hdc.levels must be from 2 to {}", max_levels));
  require(options.epochs >= 1 && options.piece_length >= 1,
          "hdc.epochs and hdc.piece_length must be at least 1");
  require(options.encoder != EncoderKind::ngram || options.binding == Binding::exact ||
              options.ngram > 1,
          "hdc.binding is two-minterm, which sets every bit unless hdc.ngram is 2 or more");
  require(options.weight_levels != 1, "a weight needs at least 2 levels");
}

void check_task(const Schema& schema, const Samples& train, const ModelOptions& options) {
  const std::size_t classes = schema.classes.size();
  require(classes >= 2 && classes <= most_classes,
          fmt::format("training takes from 2 to {} classes, not {}", most_classes, classes));
  require(train.size() > 0, "there are no training samples");
  require(train.labels.size() == train.size(),
          fmt::format("{} training samples have {} labels", train.size(), train.labels.size()));
  const auto [least, greatest] = std::ranges::minmax(train.labels);
  require(least >= 0 && static_cast<std::size_t>(greatest) < classes,
          fmt::format("the labels run from {} to {}, but there are {} classes", least, greatest,
                      classes));
  const std::size_t width = train.features.columns();
  require(schema.kind == SampleKind::text ? !train.texts.empty() : width > 0,
          "the training samples are not of the kind that the schema says");
  require(schema.window >= 1 && width % schema.window == 0,
          fmt::format("{} numbers do not make a window of {} steps", width, schema.window));
  check_finite(train);

  std::vector<MemoryPart> parts = training_memory(task_size(schema, train, options), options);
  parts.push_back({bytes_of(train), "the data", "use a part of it"});
  require_memory(parts);
}

}  // namespace

void train_cascade(Model& model, const Examples& examples, const ModelOptions& options,
                   const Progress& progress) {
  TrainingRecord& record = model.record;
  record.curve.clear();
  record.trees.clear();
  record.cascade = CascadeKind::none;
  const RandomStream random = RandomStream(record.seed).fork("model").fork("cascade");
  const std::size_t passes =
      (options.trainer == Trainer::single_pass ? 0 : 1) + (trains_for_noise(options) ? 1 : 0);
  const Schedule schedule{options.epochs, options.batch, random, [&](const EpochRecord& epoch) {
                            record.curve.push_back(epoch);
                            progress("training", record.curve.size(), passes * options.epochs);
                          }};
  const Split split = options.cascade == CascadeKind::none
                          ? Split()
                          : validation_split(examples.targets, model.schema.kind,
                                             options.validation, random.fork("validation"));
  if (split.held_out.empty()) {
    model.cascade = train_flat(examples, options, schedule);
    return;
  }
  const Validation validation = hold_out(examples, split);
  const TreeTask task{examples, validation, options, schedule, progress, record.trees};
  model.cascade =
      options.cascade == CascadeKind::waterfall ? train_waterfall(task) : train_balanced(task);
  if (model.cascade.nodes.size() > 1) record.cascade = options.cascade;
}

Samples training_samples(const Samples& train, const ModelOptions& options) {
  if (train.texts.empty()) return train;
  return cut_long_texts(train, options.piece_length, most_pieces(options.dimensions));
}

ModelOptions checked_options(const Schema& schema, const Samples& train,
                             const ModelOptions& options) {
  ModelOptions resolved = options;
  resolved.encoder = resolve_encoder(options.encoder, schema.kind);
  check_options(resolved);
  check_task(schema, train, resolved);
  return resolved;
}

Model train_model(const Schema& schema, const Samples& train, const ModelOptions& options,
                  std::uint64_t seed, const Progress& progress, const Encode& encode_training) {
  const ModelOptions resolved = checked_options(schema, train, options);

  const RandomStream random = RandomStream(seed).fork("model");
  Model model{.schema = schema,
              .record = {.seed = seed,
                         .trainer = options.trainer,
                         .tuned = options.tune &&
                                  (options.weight_levels != 0 || options.weight_noise > 0)}};
  model.encoder =
      encoder_type(resolved.encoder)
          .fit({schema, train, resolved, random.fork("encoder"), progress, model.record});

  // Features are learnt from as they are, without a copy.
  const Samples pieces = train.texts.empty() ? Samples() : training_samples(train, options);
  const Samples& samples = train.texts.empty() ? train : pieces;
  model.record.samples = samples.size();
  model.record.recipe = recipe_of(options, train);
  progress("encoding", 0, 1);
  const BitMatrix queries =
      encode_training ? encode_training(model.encoder, samples) : encode(model.encoder, samples);
  require(queries.rows() == samples.size() && queries.dimensions() == options.dimensions,
          "the training encodings do not match the samples and the dimensions");
  progress("encoding", 1, 1);

  train_cascade(model, all_examples(queries, samples.labels, schema.classes.size()), resolved,
                progress);
  model.cascade = put_on_cells(std::move(model.cascade), options, queries, random.fork("cells"));
  return model;
}

Classification predict(const Model& model, const Samples& samples) {
  require(!still_has_origins(model.schema, samples.features),
          "this model takes features less their origins; pass the numbers through less_origins()");
  return classify(model.cascade, encode(model.encoder, samples));
}

}  // namespace hdxbar
