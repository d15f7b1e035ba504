// The products of given stored vectors and queries, as a chip gives them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "sim/study/subject.hpp"

namespace hdxbar {

/// A row for each query, in the units of the two matrices. The chip takes the range of its
/// converters from the queries. Without a chip they are the software's, on the same cells and bits.
Matrix<double> vector_scores(Matrix<float> vectors, Matrix<float> queries, Settings settings,
                             std::optional<std::size_t> chip,
                             const Progress& progress = no_progress);

/// What to tell a user who has not chosen chip.query_bits, if the model's queries then lose more
/// than their scale.
std::optional<std::string> lost_magnitudes_note(const Model& model, const Samples& samples,
                                                const Settings& settings);

}  // namespace hdxbar
