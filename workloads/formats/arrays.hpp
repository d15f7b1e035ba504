// Samples from arrays, for every format that holds them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hdc/io/array.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// Whether at most one axis is longer than 1.
bool is_vector(const std::vector<std::size_t>& shape);

/// The number of values in an array of this shape. Throws an InputError that names `source` if, at
/// `item_bytes` each, they are past the limit for a file.
std::size_t checked_count(const std::vector<std::size_t>& shape, std::size_t item_bytes,
                          std::string_view source);

/// One label for each value of a vector, or for each row or each column of a one-hot matrix.
std::vector<std::string> array_labels(const Array& array, std::string_view source);

/// Throws an InputError unless there is one label for each record.
void attach_labels(Records& records, std::vector<std::string> labels, std::string_view source);

/// The first axis counts the samples. A matrix may have its labels in a column, as a table has.
/// Three axes are recordings if the request calls for those; otherwise they are flattened.
Records array_records(const Array& array, const std::string& source, const Request& request);

/// As above, with the labels apart. The samples may also lie along the last axis, as in MATLAB.
Records labelled_records(const Array& array, std::vector<std::string> labels,
                         const std::string& source, const Request& request);

}  // namespace hdxbar
