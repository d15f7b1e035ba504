// From trained vectors to weights that memory cells can hold.
#pragma once

#include "hdc/cascade/cascade.hpp"
#include "hdc/options.hpp"
#include "hdc/training/descent.hpp"

namespace hdxbar {

/// Whether the weights are trained for their levels or their noise.
bool is_tuned(const ModelOptions& options);

/// A cascade without nodes, for the weights that train_weights() gives.
Cascade empty_cascade(const ModelOptions& options);

/// One set of competing vectors as a cascade stores them: trained, folded, and then tuned for
/// their cells or rounded to them.
Matrix<float> train_weights(const Examples& examples, const ModelOptions& options,
                            const Schedule& schedule);

/// train_weights() as a cascade of one node.
Cascade train_flat(const Examples& examples, const ModelOptions& options, const Schedule& schedule);

}  // namespace hdxbar
