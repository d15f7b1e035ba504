// Fetches a named set into the user's cache.
#pragma once

#include <filesystem>
#include <string_view>

#include "hdc/progress.hpp"
#include "workloads/sets/catalogue.hpp"

namespace hdxbar {

/// Downloads the set from its origin, or from a `mirror` of it, and returns its folder.
/// The file is stored as it came, and only after it was read and had the published shape. A set
/// without a download is an InputError; a failed or wrong download is a std::runtime_error.
std::filesystem::path download_set(const NamedSet& set, std::string_view mirror = "",
                                   const Progress& progress = no_progress);

}  // namespace hdxbar
