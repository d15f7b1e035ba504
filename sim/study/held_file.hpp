// Samples that a caller held in memory, as a file from which a study can be repeated exactly. It is
// a .npz archive with the arrays `train` and `test`, and a JSON member with all that is text.
#pragma once

#include <filesystem>
#include <string>

#include "workloads/options.hpp"

namespace hdxbar {

/// Of options whose samples are in memory.
std::string held_file_bytes(const DataOptions& options);

bool is_held_file(const std::filesystem::path& file);

/// If data.train names such a file, the options with its samples in memory again.
DataOptions with_held_file(DataOptions options);

}  // namespace hdxbar
