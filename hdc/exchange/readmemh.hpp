// A model as memory images for Verilog's $readmemh, with golden queries and a test bench.
#pragma once

#include <filesystem>

#include "hdc/io/outputs.hpp"
#include "hdc/model.hpp"

namespace hdxbar {

/// Writes the files that docs/model-file.md lists, with a query and an answer for each of `golden`.
/// Throws an InputError if one would replace an input, or a file that is not such an image.
void export_readmemh(const Model& model, const Samples& golden, const std::filesystem::path& folder,
                     std::span<const InputFile> inputs = {});

}  // namespace hdxbar
