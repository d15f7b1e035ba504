// Finds the samples among the arrays of a NumPy, MATLAB or HDF5 file.
#pragma once

#include <string>

#include "workloads/formats/stored_arrays.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Picks the features and the labels by the options, or else by their names and shapes. Names with
/// "train" and "test" in them give a split. An array that cannot be read is an InputError if it
/// is picked, and rules out picking by shape, since it might be the one that is meant. No
/// other array is read.
Contents read_named_arrays(const StoredArrays& arrays, const std::string& source,
                           const Request& request);

}  // namespace hdxbar
