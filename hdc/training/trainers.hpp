// The trainers, which learn one set of competing vectors: classes, or the branches of a node.
#pragma once

#include "hdc/options.hpp"
#include "hdc/training/descent.hpp"

namespace hdxbar {

double root_mean_square(std::span<const float> values);
/// Scales the values, unless all are 0.
void set_root_mean_square(std::span<float> values, double wanted);

/// The margin trainer starts from zeros, and the others from the single-pass sums.
Matrix<float> train_vectors(const Examples& examples, const ModelOptions& options,
                            const Schedule& schedule);

/// Trains on from `start`, which is what an earlier call gave or a sum of such rows.
Matrix<float> refine_vectors(const Examples& examples, const Matrix<float>& start,
                             const ModelOptions& options, const Schedule& schedule);

/// Trained vectors as real weights whose plain dot products pick the same winner: with the norms
/// folded in, without what all vectors share, and at a root mean square of 1.
Matrix<float> fold_vectors(Matrix<float> vectors, Trainer trainer);

}  // namespace hdxbar
