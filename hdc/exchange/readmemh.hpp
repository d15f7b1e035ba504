// A model as memory images for Verilog's $readmemh, with golden queries and answers.
#pragma once

#include <filesystem>

#include "hdc/model.hpp"

namespace hdxbar {

/// Writes the files that docs/model-file.md lists, with a query and an answer for each of `golden`.
void export_readmemh(const Model& model, const Samples& golden,
                     const std::filesystem::path& folder);

}  // namespace hdxbar
