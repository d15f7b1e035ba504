// The arrays that a NumPy or MATLAB file holds, with those that cannot be read.
#pragma once

#include <map>
#include <string>

#include "hdc/io/array.hpp"

namespace hdxbar {

struct StoredArray {
  Array array;
  bool sparse = false;  ///< It was stored so, and `array` is its full form.
  std::string fault;    ///< If it cannot be read: what it is, and what would do.
};

using StoredArrays = std::map<std::string, StoredArray>;

}  // namespace hdxbar
