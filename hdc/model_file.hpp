// Models on disk: a NumPy .npz archive with a JSON manifest. See docs/model-file.md.
#pragma once

#include <filesystem>

#include "hdc/io/outputs.hpp"
#include "hdc/model.hpp"

namespace hdxbar {

void save_model(const Model& model, const std::filesystem::path& path);

/// Throws an InputError that names the file if it is cut short, altered or inconsistent.
Model load_model(const std::filesystem::path& path);

/// Writes each array of the model file as a .npy file in `folder`, beside manifest.json, in place
/// of an earlier export. Throws an InputError if that would replace any other file, or an input.
void export_arrays(const Model& model, const std::filesystem::path& folder,
                   std::span<const InputFile> inputs = {});

/// The files that import_arrays() reads.
std::vector<std::filesystem::path> imported_files(const std::filesystem::path& path);

/// A model from a .npz file or a folder of .npy files, made or edited elsewhere. The manifest is
/// optional. Checks all that load_model() does, except that nothing was altered.
Model import_arrays(const std::filesystem::path& path);

}  // namespace hdxbar
