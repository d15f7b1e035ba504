// The values of MATLAB variables, as matio holds them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "hdc/io/array.hpp"

struct matvar_t;

namespace hdxbar::matlab {

enum class Kind {
  numbers,   ///< Real or logical, full or sparse.
  texts,     ///< A character matrix, with one text in each row.
  table,     ///< A cell array of texts and single numbers.
  matrices,  ///< A cell array of matrices or vectors of numbers.
  other,
};

/// These need only the variable's header.
Kind kind_of(matvar_t* variable);
std::vector<std::size_t> shape_of(const matvar_t& variable);
std::vector<matvar_t*> cells_of(matvar_t& variable);

/// For the first three kinds, once the values are read. Damage is an InputError that names `place`.
Array values_of(matvar_t& variable, const std::string& place);

}  // namespace hdxbar::matlab
