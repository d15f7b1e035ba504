// Features are floats, so a large offset is taken off in double precision first: their origin.
#pragma once

#include <vector>

#include "hdc/matrix.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

/// The origin of each feature of a sample, or none if all are 0.
std::vector<double> feature_origins(const Schema& schema);

/// The features of Samples, from rows of numbers as they were measured.
Matrix<float> less_origins(const Schema& schema, const Matrix<double>& measured);

/// Whether the features are plainly as they were measured: most that have an origin lie close to
/// it, and not close to 0.
bool still_has_origins(const Schema& schema, const Matrix<float>& features);

}  // namespace hdxbar
