// A complete classifier, and its training.
#pragma once

#include <cstdint>
#include <functional>

#include "hdc/cascade/cascade.hpp"
#include "hdc/encoders/encoder.hpp"
#include "hdc/options.hpp"
#include "hdc/progress.hpp"
#include "hdc/record.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

struct Model {
  Schema schema;
  Encoder encoder;
  Cascade cascade;
  TrainingRecord record;

  bool operator==(const Model&) const = default;
};

/// Stands in for encode(), so that a model can learn from the queries that a chip produces.
using Encode = std::function<BitMatrix(const Encoder&, const Samples&)>;

/// Throws an InputError if the options will not do, do not suit the samples, or need too much
/// memory. Returns them with the encoder and the trainer resolved. train_model() begins with this.
ModelOptions checked_options(const Schema& schema, const Samples& train,
                             const ModelOptions& options);

/// The same seed gives the same model at any number of threads. `encode_training`, if given, is
/// called once, with training_samples().
Model train_model(const Schema& schema, const Samples& train, const ModelOptions& options,
                  std::uint64_t seed, const Progress& progress = no_progress,
                  const Encode& encode_training = {});

struct LearnedBase;

/// The part of train_model() that gives the model a cascade with real weights, from its record's
/// seed. `queries` are those of `samples`, and the options leave nothing to choose.
void train_cascade(Model& model, const Samples& samples, const BitMatrix& queries,
                   const ModelOptions& options, const Progress& progress,
                   const LearnedBase* learned = nullptr);

/// The samples as train_model() learns from them: with long texts cut into query-sized pieces.
Samples training_samples(const Samples& train, const ModelOptions& options);

/// Fits a finished model to a chip, with `train` as typical samples. Given vectors get the options'
/// query bits, and real weights their levels, just as train_model() would have left them.
void adapt_model(Model& model, const Samples& train, const ModelOptions& options);

/// Encodes and classifies. A progressive search has the cosine encoder make only what it needs.
Classification predict(const Model& model, const Samples& samples);

}  // namespace hdxbar
