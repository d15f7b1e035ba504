#include "hdc/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hdc/algebra/packed.hpp"
#include "hdc/cascade/trees.hpp"
#include "hdc/encoders/given.hpp"
#include "hdc/encoders/text.hpp"
#include "hdc/error.hpp"
#include "hdc/memory.hpp"
#include "hdc/origins.hpp"
#include "hdc/training/cells.hpp"
#include "hdc/training/learned_base.hpp"
#include "hdc/training/noise.hpp"
#include "hdc/training/tuning.hpp"

namespace hdxbar {
namespace {

void check_options(const ModelOptions& options) {
  require(options.dimensions >= 1 && options.dimensions <= max_dimensions,
          fmt::format("hdc.dimensions must be from 1 to {}", max_dimensions));
  require(options.ngram >= 1 && options.ngram <= max_ngram,
          fmt::format("hdc.ngram must be from 1 to {}", max_ngram));
  require(options.levels >= 2 && options.levels <= max_levels,
          fmt::format("hdc.levels must be from 2 to {}", max_levels));
  require(options.piece_length >= 1, "hdc.piece_length must be at least 1");
  require(options.regularisation.value_or(0) >= 0 && options.input_noise.value_or(0) >= 0 &&
              options.tolerance >= 0,
          "hdc.regularisation, hdc.input_noise and hdc.tolerance must not be negative");
  require(options.density >= 0 && options.density <= 1, "hdc.density must be from 0 to 1");
  require(options.base_bits <= max_base_bits,
          fmt::format("hdc.base_bits must be from 0 to {}", max_base_bits));
  require(options.base == BaseKind::random || options.encoder == EncoderKind::cosine,
          fmt::format("hdc.base is learned, which needs the cosine encoder and samples of numbers; "
                      "with the {} encoder, random would do",
                      name_of(options.encoder, encoder_names)));
  require(options.encoder != EncoderKind::ngram || options.binding == Binding::exact ||
              options.ngram > 1,
          "hdc.binding is two-minterm, which sets every bit unless hdc.ngram is 2 or more");
  require(options.query_bits >= 1 && options.query_bits <= max_query_bits,
          fmt::format("chip.query_bits must be from 1 to {}", max_query_bits));
  require(options.query_bits == 1 || options.weight_levels != 2 ||
              options.similarity == Similarity::hamming,
          "hdc.similarity is dot, which counts the bits of a query; set chip.query_bits = 1");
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
  require(least >= 0 && std::cmp_less(greatest, classes),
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

RandomStream cascade_stream(const Model& model) {
  return RandomStream(model.record.seed).fork("model").fork("cascade");
}

/// The samples that judge a cascade, and the noise on a learned base's inputs.
Split split_for(const Model& model, const Samples& samples, const ModelOptions& options) {
  double share = options.validation;
  if (options.cascade == CascadeKind::progressive) {
    // It tries hundreds of rules on every score of these samples, and a few thousand are enough.
    const double enough = std::max(2000.0, 2e5 / static_cast<double>(model.schema.classes.size()));
    share = std::min(share, enough / static_cast<double>(samples.size()));
  }
  return validation_split(samples.labels, model.schema.kind, share,
                          cascade_stream(model).fork("validation"));
}

bool tries_cascade(const Model& model, const ModelOptions& options) {
  if (options.cascade == CascadeKind::balanced) {
    return model.schema.classes.size() >= least_tree_classes;
  }
  return options.cascade != CascadeKind::none;
}

/// Replaces the model's drawn encoder by a learned one.
LearnedBase learn_encoder(Model& model, const Samples& samples, const ModelOptions& options,
                          const Progress& progress) {
  const Split split = split_for(model, samples, options);
  LearnedBase learned =
      learn_base({*model.encoder.as<CosineEncoder>(), samples, model.schema.classes.size(), split,
                  tries_cascade(model, options) && !split.held_out.empty(),
                  options.cascade == CascadeKind::progressive ? stage_dimensions(options.dimensions)
                                                              : std::vector{options.dimensions},
                  options, RandomStream(model.record.seed).fork("model").fork("base"), progress});
  model.encoder = learned.model.encoder;
  model.record.input_noise = learned.input_noise;
  if (!learns_jointly(options)) learned.model.vectors.clear();
  return learned;
}

/// The options with all that was left to choose, but for the noise on a learned base's inputs.
ModelOptions settle(const Schema& schema, const Samples& samples, ModelOptions options,
                    const RandomStream& random, const Progress& progress) {
  if (!heeds_chip_noise(options)) options.noise = {};
  if (learns_jointly(options)) options.weight_noise = 0;
  if (options.base == BaseKind::learned) options.density = 1;
  if (options.base == BaseKind::learned && options.epochs == 0) {
    options.epochs = usual_base_epochs(samples.size(), samples.features.columns(),
                                       schema.classes.size(), options.dimensions);
  }
  return tuned_options(schema, samples, options, random, progress);
}

/// The weights that encode one dimension: of a text, one for each symbol of each n-gram.
std::size_t encoding_weights(const Model& model, const Samples& samples,
                             const ModelOptions& options) {
  if (kind_of(model.encoder) == EncoderKind::given) return 0;
  if (samples.texts.empty()) return samples.features.columns();
  return options.ngram * static_cast<std::size_t>(bytes_of(samples)) / samples.size();
}

}  // namespace

void train_cascade(Model& model, const Samples& samples, const BitMatrix& queries,
                   const ModelOptions& options, const Progress& progress,
                   const LearnedBase* learned) {
  const std::size_t classes = model.schema.classes.size();
  const Examples examples = all_examples(queries, samples.labels, classes);
  TrainingRecord& record = model.record;
  record.curve.clear();
  record.trees.clear();
  const RandomStream random = cascade_stream(model);
  const std::size_t passes =
      (options.trainer == Trainer::single_pass ? 0 : 1) + (trains_for_noise(options) ? 1 : 0);
  const Schedule schedule{options.epochs, options.batch, random, [&](const EpochRecord& epoch) {
                            record.curve.push_back(epoch);
                            progress("training", record.curve.size(), passes * options.epochs);
                          }};
  Validation validation;
  TreeTask task{examples, validation, options, schedule, progress, record.trees};
  task.features = encoding_weights(model, samples, options);
  if (learned != nullptr) task.learned = learned->model.vectors;

  const Split split = tries_cascade(model, options) ? split_for(model, samples, options) : Split();
  BitMatrix pilot_queries;
  if (learned != nullptr && learned->pilot) {
    // The model's own base has seen the held-out samples.
    pilot_queries =
        noisy_queries(learned->pilot->encoder, samples, options.noise, random.fork("pilot"));
    validation = hold_out(all_examples(pilot_queries, samples.labels, classes), split);
    if (!task.learned.empty()) task.learned_pilot = learned->pilot->vectors;
  } else {
    validation = hold_out(examples, split);
    if (options.noise.projection != ArrayNoise() && model.encoder.as<CosineEncoder>() != nullptr) {
      validation.queries = noisy_queries(model.encoder, select(samples, split.held_out),
                                         options.noise, random.fork("held out"));
    }
  }

  if (split.held_out.empty()) {
    model.cascade = task.flat();
  } else if (options.cascade == CascadeKind::progressive) {
    model.cascade = train_progressive(task);
  } else {
    model.cascade =
        options.cascade == CascadeKind::waterfall ? train_waterfall(task) : train_balanced(task);
  }
  const bool flat = model.cascade.nodes.size() == 1 && model.cascade.stages.empty();
  record.cascade = flat ? CascadeKind::none : options.cascade;
  if (learned != nullptr && record.curve.empty()) record.curve = learned->curve;
}

Samples training_samples(const Samples& train, const ModelOptions& options) {
  if (train.texts.empty()) return train;
  return cut_long_texts(train, options.piece_length, most_pieces(options.dimensions));
}

ModelOptions checked_options(const Schema& schema, const Samples& train,
                             const ModelOptions& options) {
  ModelOptions resolved = options;
  resolved.encoder = resolve_encoder(options, schema.kind);
  resolved.trainer = trainer_of(options);
  if (resolved.encoder == EncoderKind::given) {
    resolved.dimensions = train.features.columns();
  } else {
    resolved.query_bits = 1;
  }
  check_options(resolved);
  check_task(schema, train, resolved);
  return resolved;
}

Model train_model(const Schema& schema, const Samples& train, const ModelOptions& options,
                  std::uint64_t seed, const Progress& progress, const Encode& encode_training) {
  const ModelOptions checked = checked_options(schema, train, options);
  // Features are learnt from as they are, without a copy.
  const Samples pieces = train.texts.empty() ? Samples() : training_samples(train, options);
  const Samples& samples = train.texts.empty() ? train : pieces;
  const RandomStream random = RandomStream(seed).fork("model");
  const ModelOptions settled = settle(schema, samples, checked, random.fork("tuning"), progress);

  const bool cosine = settled.encoder == EncoderKind::cosine;
  Model model{
      .schema = schema,
      .encoder =
          encoder_type(settled.encoder).fit({schema, train, settled, random.fork("encoder")}),
      .record = {.seed = seed,
                 .samples = samples.size(),
                 .trainer = settled.trainer,
                 .tuned = settled.tune && (settled.weight_levels != 0 || settled.weight_noise > 0),
                 .bandwidth = cosine ? settled.bandwidth : 0,
                 .scaling = cosine ? settled.scaling : Scaling::automatic,
                 .density = cosine ? settled.density : 1,
                 .base = settled.base,
                 .under_noise = settled.noise != ChipNoise(),
                 .recipe = recipe_of(settled, train)}};
  std::optional<LearnedBase> learned;
  if (settled.base == BaseKind::learned) {
    learned = learn_encoder(model, samples, settled, progress);
    // The class vectors are then to learn what that chip makes of the base.
    if (encode_training) learned->model.vectors.clear();
  }

  progress("encoding", 0, 1);
  const BitMatrix queries =
      encode_training ? encode_training(model.encoder, samples)
                      : noisy_queries(model.encoder, samples, learned ? settled.noise : ChipNoise(),
                                      random.fork("queries"));
  require(queries.rows() == samples.size() && queries.dimensions() == settled.dimensions,
          "the training encodings do not match the samples and the dimensions");
  progress("encoding", 1, 1);

  train_cascade(model, samples, queries, settled, progress, learned ? &*learned : nullptr);
  model.cascade = put_on_cells(std::move(model.cascade), settled, queries, random.fork("cells"));
  return model;
}

void adapt_model(Model& model, const Samples& train, const ModelOptions& options) {
  if (const auto* given = model.encoder.as<GivenEncoder>()) {
    check_samples(model.encoder, train);
    require(options.query_bits == 1 || !model.cascade.unipolar,
            "the model counts the bits of a query; set chip.query_bits = 1");
    model.encoder = with_query_bits(*given, options.query_bits, train);
  }
  if (model.cascade.levels != 0 || options.weight_levels == 0) return;
  ModelOptions resolved = options;
  resolved.encoder = kind_of(model.encoder);
  resolved.query_bits = model.encoder.shape().code.bits;
  resolved.base = BaseKind::random;
  check_options(resolved);
  model.cascade = put_on_cells(std::move(model.cascade), options,
                               encode(model.encoder, training_samples(train, options)),
                               RandomStream(model.record.seed).fork("model").fork("cells"));
  model.record.tuned = options.tune;
}

Classification predict(const Model& model, const Samples& samples) {
  require(!still_has_origins(model.schema, samples.features),
          "this model takes features less their origins; pass the numbers through less_origins()");
  const auto* cosine = model.encoder.as<CosineEncoder>();
  if (cosine == nullptr || model.cascade.stages.empty()) {
    return classify(model.cascade, encode(model.encoder, samples));
  }
  check_samples(model.encoder, samples);
  BitMatrix all(samples.size(), dimensions_of(model.encoder));
  const EncodeStage encode_stage = [&](std::span<const std::uint32_t> rows, Range dimensions) {
    BitMatrix queries = select_rows(all, rows);
    const Samples some = select(samples, std::vector<std::size_t>(rows.begin(), rows.end()));
    encode_part(*cosine, some.features, dimensions, queries);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::ranges::copy(queries.row(i), all.row(rows[i]).begin());
    }
    return queries;
  };
  return classify(model.cascade, samples.size(), encode_stage);
}

}  // namespace hdxbar
