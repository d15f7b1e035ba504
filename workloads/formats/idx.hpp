// IDX, the format of MNIST and Fashion-MNIST.
#pragma once

#include <string_view>

#include "hdc/io/array.hpp"

namespace hdxbar {

bool is_idx(std::string_view bytes);

/// Throws an InputError that names `name` if the file is not whole.
Array parse_idx(std::string_view bytes, std::string_view name);

}  // namespace hdxbar
