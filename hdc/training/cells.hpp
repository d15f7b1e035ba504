// From trained vectors to weights that memory cells can hold.
#pragma once

#include "hdc/cascade/cascade.hpp"
#include "hdc/options.hpp"
#include "hdc/training/descent.hpp"

namespace hdxbar {

/// Whether the trainer's weights are trained on, under the noise of their cells.
bool trains_for_noise(const ModelOptions& options);

/// One set of competing vectors with real weights, at a root mean square of 1. The levels of the
/// cells have no part in them.
Matrix<float> train_weights(const Examples& examples, const ModelOptions& options,
                            const Schedule& schedule);

/// train_weights() as a cascade of one node.
Cascade train_flat(const Examples& examples, const ModelOptions& options, const Schedule& schedule);

/// A finished cascade with real weights, on the levels that `options` asks for. `queries` are
/// those of the training samples.
Cascade put_on_cells(Cascade cascade, const ModelOptions& options, const BitMatrix& queries,
                     const RandomStream& random);

}  // namespace hdxbar
