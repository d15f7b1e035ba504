// The arrays that a NumPy, MATLAB or HDF5 file holds. Their values are read only on demand.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "hdc/io/array.hpp"

namespace hdxbar {

struct StoredArray {
  std::vector<std::size_t> shape;
  std::function<Array()> read;  ///< Damage is an InputError.
  /// Instead of `read`, for a MATLAB cell array of matrices.
  std::function<std::vector<Array>()> read_cells;
  bool sparse = false;  ///< It is stored so, and `read` gives its full form.
  std::string fault;    ///< If it cannot be read: what it is, and what would do.
};

using StoredArrays = std::map<std::string, StoredArray>;

}  // namespace hdxbar
