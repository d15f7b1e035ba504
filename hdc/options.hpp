// The choices that training takes.
#pragma once

#include <array>
#include <cstddef>

#include "hdc/names.hpp"

namespace hdxbar {

/// `automatic` is cosine for features, ngram for text and spatio_temporal for signals.
enum class EncoderKind { automatic, cosine, id_level, ngram, spatio_temporal };
inline constexpr std::array encoder_names{"auto", "cosine", "id-level", "ngram", "spatio-temporal"};

/// What the cosine encoder divides each feature by: one spread for all, the feature's own, or its
/// spread within a class.
enum class Scaling { automatic, shared, per_feature, within_class };
inline constexpr std::array scaling_names{"auto", "shared", "per-feature", "within-class"};

/// `exact` is XOR. `two_minterm` sets a bit where all operands agree (Karunaratne et al. 2020).
enum class Binding { exact, two_minterm };
inline constexpr std::array binding_names{"exact", "two-minterm"};

enum class Trainer { single_pass, retrain, mass, margin };
inline constexpr std::array trainer_names{"single-pass", "retrain", "mass", "margin"};

enum class CascadeKind { none, waterfall, balanced };
inline constexpr std::array cascade_names{"none", "waterfall", "balanced"};

/// How a binary model scores: by the bits that agree, or by the bits that are set in both.
enum class Similarity { hamming, dot };
inline constexpr std::array similarity_names{"hamming", "dot"};

inline constexpr std::size_t max_dimensions = 1'000'000;
inline constexpr std::size_t max_ngram = 16;
inline constexpr std::size_t max_levels = 1024;

struct ModelOptions {
  std::size_t dimensions = 10'000;

  EncoderKind encoder = EncoderKind::automatic;
  double bandwidth = 0;  ///< In radians for a sample of typical length; 0 to have it chosen.
  Scaling scaling = Scaling::automatic;
  std::size_t levels = 32;  ///< Level hypervectors.
  std::size_t ngram = 4;
  Binding binding = Binding::exact;
  std::size_t piece_length = 128;  ///< Bytes in each piece of a long training text.

  Trainer trainer = Trainer::mass;
  std::size_t epochs = 30;
  std::size_t batch = 0;     ///< 0 to suit the number of classes.
  double learning_rate = 0;  ///< 0 for the trainer's own.

  CascadeKind cascade = CascadeKind::balanced;
  double validation = 0.2;  ///< The share of the training samples that judges a cascade.
  double threshold = 0.01;  ///< The loss of accuracy at which waterfall training stops.
  std::size_t proxies = 0;

  /// 0 for real weights, 2 for binary ones, or any greater number of levels.
  std::size_t weight_levels = 0;
  /// The standard deviation of a stored weight, as a share of full scale, to train for.
  double weight_noise = 0;
  Similarity similarity = Similarity::hamming;
  bool tune = true;  ///< If not set, weights are only rounded to their nearest levels.

  bool operator==(const ModelOptions&) const = default;
};

}  // namespace hdxbar
