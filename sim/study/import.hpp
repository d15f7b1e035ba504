// A model file from NumPy arrays that were made or edited elsewhere.
#pragma once

#include <filesystem>

#include "hdc/model.hpp"

namespace hdxbar {

/// Saves the model, and returns it. Throws an InputError if that would replace one of the arrays.
Model import_study(const std::filesystem::path& arrays, const std::filesystem::path& model_file);

}  // namespace hdxbar
