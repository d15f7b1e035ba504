// Models on disk: a NumPy .npz archive with a JSON manifest. See docs/model-file.md.
#pragma once

#include <filesystem>

#include "hdc/model.hpp"

namespace hdxbar {

void save_model(const Model& model, const std::filesystem::path& path);

/// Throws an InputError that names the file if it is cut short, altered or inconsistent.
Model load_model(const std::filesystem::path& path);

}  // namespace hdxbar
