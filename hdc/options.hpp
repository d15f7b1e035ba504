// The choices that training takes.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "hdc/names.hpp"

namespace hdxbar {

/// `automatic` is cosine for features, ngram for text and spatio_temporal for signals. With
/// `given`, the samples are the hypervectors.
enum class EncoderKind { automatic, cosine, id_level, ngram, spatio_temporal, given };
inline constexpr std::array encoder_names{"auto",  "cosine",          "id-level",
                                          "ngram", "spatio-temporal", "given"};

/// What the cosine encoder divides each feature by: one spread for all, the feature's own, or its
/// spread within a class. With `ranks`, each value is first replaced by its rank in training.
enum class Scaling { automatic, shared, per_feature, within_class, ranks };
inline constexpr std::array scaling_names{"auto", "shared", "per-feature", "within-class", "ranks"};

/// Whether the cosine encoder's base and phases are drawn, or trained with the class vectors.
enum class BaseKind { random, learned };
inline constexpr std::array base_names{"random", "learned"};

/// `exact` is XOR. `two_minterm` sets a bit where all operands agree (Karunaratne et al. 2020).
enum class Binding { exact, two_minterm };
inline constexpr std::array binding_names{"exact", "two-minterm"};

/// `automatic` is mass for a random base, and margin for a learned one.
enum class Trainer { single_pass, retrain, mass, margin, automatic };
inline constexpr std::array trainer_names{"single-pass", "retrain", "mass", "margin", "auto"};

enum class CascadeKind { none, waterfall, balanced, progressive };
inline constexpr std::array cascade_names{"none", "waterfall", "balanced", "progressive"};

/// How a binary model scores: by the bits that agree, or by the bits that are set in both.
enum class Similarity { hamming, dot };
inline constexpr std::array similarity_names{"hamming", "dot"};

inline constexpr std::size_t max_dimensions = 1'000'000;
inline constexpr std::size_t max_ngram = 32;
inline constexpr std::size_t max_query_bits = 16;
inline constexpr std::size_t max_levels = 1024;

inline constexpr std::size_t max_base_bits = 8;
/// The epochs of a trainer that is given no number, unless trials show that fewer are better.
inline constexpr std::size_t usual_epochs = 30;

/// The errors of one array, as standard deviations.
struct ArrayNoise {
  double cells = 0;       ///< Of each weight, in root-mean-square weights.
  double converters = 0;  ///< Of a sum, as a share of the root mean square of normal sums.
  /// Of a conversion, whatever its range: in root-mean-square weights times a full input.
  double floor = 0;
  std::size_t tile_rows = 256;

  bool operator==(const ArrayNoise&) const = default;
};

/// The errors of a chip, as training imitates them.
struct ChipNoise {
  double input_step = 0;  ///< Of a feature's code, as a share of a full input.
  ArrayNoise projection;
  ArrayNoise search;
  /// A full input, in root-mean-square features; 0 if it is each sample's greatest feature.
  double input_range = 0;

  bool operator==(const ChipNoise&) const = default;
};

struct ModelOptions {
  std::size_t dimensions = 10'000;

  EncoderKind encoder = EncoderKind::automatic;
  double bandwidth = 0;  ///< In radians for a sample of typical length; 0 to have it chosen.
  Scaling scaling = Scaling::automatic;
  double density = 0;  ///< The share of a drawn base's weights that are not 0; 0 to have it chosen.
  BaseKind base = BaseKind::random;
  std::size_t base_bits = 0;  ///< Of a learned base's weights; 0 for analog ones.
  /// The length of the noise on a sample of length 1 while a base is learnt; empty to have it
  /// chosen.
  std::optional<double> input_noise;
  std::size_t levels = 32;  ///< Level hypervectors.
  std::size_t ngram = 4;
  Binding binding = Binding::exact;
  std::size_t piece_length = 128;  ///< Bytes in each piece of a long training text.
  std::size_t query_bits = 1;      ///< Of each component of a given vector.

  Trainer trainer = Trainer::automatic;
  std::size_t epochs = 0;    ///< 0 to have them chosen.
  std::size_t batch = 0;     ///< 0 to suit the number of classes.
  double learning_rate = 0;  ///< 0 for the trainer's own.
  /// A ridge penalty. 0 gives the trainer's plain rule; empty to have it chosen.
  std::optional<double> regularisation;

  CascadeKind cascade = CascadeKind::balanced;
  double validation = 0.2;  ///< The share of the training samples that judges a cascade.
  double threshold = 0.01;  ///< The loss of accuracy at which waterfall training stops.
  std::size_t proxies = 0;
  double tolerance = 0.0005;  ///< The accuracy that a progressive search may lose.

  /// 0 for real weights, 2 for binary ones, or any greater number of levels.
  std::size_t weight_levels = 0;
  /// The standard deviation of a stored weight, as a share of full scale, to train for.
  double weight_noise = 0;
  Similarity similarity = Similarity::hamming;
  bool tune = true;  ///< If not set, weights are only rounded to their nearest levels.
  ChipNoise noise;   ///< What a learned base and a progressive search are trained under.

  bool operator==(const ModelOptions&) const = default;
};

/// How a model learns from a stream of labelled samples.
struct OnlineOptions {
  std::size_t shots = 20;        ///< The samples that are bundled into the vector of a new class.
  std::size_t write_every = 32;  ///< Samples from one write of the changed vectors to the next.
  /// What a whole error adds to the sample's own score, in typical best scores; 0 to suit the
  /// writes.
  double rate = 0;
};

/// A resonator network.
struct FactorizerOptions {
  std::size_t factors = 3;
  std::size_t codebook = 64;
  double threshold = 0;  ///< The least similarity that is projected; 0 to suit the sizes.
  double convergence = 0.625;
  std::size_t iterations = 0;  ///< The most for one problem; 0 to suit the sizes.
};

/// Never `automatic`.
constexpr Trainer trainer_of(const ModelOptions& options) {
  if (options.trainer != Trainer::automatic) return options.trainer;
  return options.base == BaseKind::learned ? Trainer::margin : Trainer::mass;
}

/// Whether the class vectors are those that are learnt together with the base.
constexpr bool learns_jointly(const ModelOptions& options) {
  return options.base == BaseKind::learned && trainer_of(options) == Trainer::margin;
}

/// Whether ModelOptions::noise has any effect.
constexpr bool heeds_chip_noise(const ModelOptions& options) {
  return options.base == BaseKind::learned || options.cascade == CascadeKind::progressive;
}

}  // namespace hdxbar
