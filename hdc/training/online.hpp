// Learning from a stream of labelled samples, as a chip does it and as the software beside it does.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hdc/cascade/cascade.hpp"
#include "hdc/options.hpp"
#include "hdc/random.hpp"
#include "hdc/training/examples.hpp"

namespace hdxbar {

/// The class vectors of a cascade as a flat model, with rows of zeros up to `classes` where the
/// weights are real. Throws an InputError for a cascade that cannot go on learning.
Cascade class_vectors(const Cascade& cascade, std::size_t classes);

/// Updates gather in precise copies of the class vectors. Queries meet the stored vectors, which
/// catch up at each write().
///
/// A new class starts as the mean of its first samples, without the part that all queries share.
/// Any other sample makes a MASS update from the scores that it was given.
class OnlineLearner {
 public:
  /// `typical` are samples of the `known` classes, which set the size of updates and of new
  /// vectors.
  OnlineLearner(Cascade flat, std::vector<bool> known, const Examples& typical,
                const OnlineOptions& options, const RandomStream& random);

  const Cascade& stored() const { return stored_; }
  /// The classes that have a stored vector, and so take part in a search.
  std::vector<Range> in_use() const;
  /// A flat model of only those.
  Cascade searched() const;

  struct Update {
    bool bundled = false;
    std::size_t vectors = 0;  ///< That it changed.
  };
  /// `scores` has one for each class in use, in any unit.
  Update learn(std::span<const float> query, std::span<const float> scores, Label label);

  /// Stores the vectors that have changed, on the model's levels, and returns their classes.
  std::vector<std::size_t> write();

  /// Learns from its own exact scores, and then writes.
  void learn_and_write(const BitMatrix& queries, std::span<const Label> labels);

  /// Makes room for so many classes in all.
  void grow(std::size_t classes);

 private:
  std::vector<float> without_mean(std::span<const float> vector) const;
  double prototype_lead(const Examples& typical) const;
  std::vector<float> scores_in_use(std::span<const float> all) const;
  void bundle(std::span<const float> query, Label label);

  Cascade stored_;
  Matrix<float> precise_;
  std::vector<bool> in_use_;
  std::vector<bool> changed_;
  std::vector<std::size_t>
      bundled_;  ///< The samples in each class's mean; `shots_` if it was known.
  std::size_t shots_;
  RandomStream dither_;
  std::vector<float> mean_direction_;  ///< Of the queries, at length 1.
  std::vector<float> common_;          ///< The mean of the known classes' vectors.
  float step_ = 0;
  float prototype_scale_ = 0;
};

}  // namespace hdxbar
