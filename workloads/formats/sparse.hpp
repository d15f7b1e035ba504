// Sparse matrices, as SciPy and MATLAB store them, made full.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "workloads/formats/stored_arrays.hpp"

namespace hdxbar {

/// Value k lies in row `rows[k]` and column `columns[k]`. Values in one place add up.
struct SparseMatrix {
  std::vector<std::size_t> shape;
  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  Array values;
};

/// The elements of an array of indices. Any that is not a whole number from 0 is an InputError.
std::vector<std::size_t> sparse_indices(const Array& array, std::string_view name);

/// The row (or column) of each of `count` values, from where each row's values start.
std::vector<std::size_t> expand_starts(const std::vector<std::size_t>& starts, std::size_t count,
                                       std::string_view name);

/// Damage, or a size past the limit for a file, is an InputError that names `name`.
Array full_matrix(const SparseMatrix& matrix, std::string_view name);

/// Replaces the members that make up each of SciPy's sparse matrices by one full array, which has
/// the name of the member with its values.
void join_sparse_members(StoredArrays& arrays, std::string_view source);

}  // namespace hdxbar
