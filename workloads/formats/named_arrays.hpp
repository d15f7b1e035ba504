// Finds the samples among the arrays of a NumPy or MATLAB file.
#pragma once

#include <string>

#include "hdc/io/array.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Picks the features and the labels by the options, or else by their names and shapes. Names with
/// "train" and "test" in them give a split.
Contents read_named_arrays(const NamedArrays& arrays, const std::string& source,
                           const Request& request);

}  // namespace hdxbar
