// The named data sets: what each is, where it comes from, and how it is read and split.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "workloads/records.hpp"
#include "workloads/sets/readers.hpp"
#include "workloads/sets/shape.hpp"

namespace hdxbar {

struct NamedSet {
  std::string_view name;
  std::string_view summary;
  std::string_view credit;
  std::string_view folder;    ///< Below $HDXBAR_DATA or the cache. Empty if the set is built in.
  std::string_view files;     ///< What belongs in that folder, in words.
  std::string_view origin;    ///< Where a user gets them.
  std::string_view download;  ///< Below `origin`. Empty if it has no direct link.
  std::string_view system_folder;  ///< Where a Debian package puts them.
  SetShape shape;  ///< What depends on the files or the settings is checked by `read`.
  SetReader* read;
};

std::span<const NamedSet> named_sets();

/// Throws an InputError if there is none of that name.
const NamedSet& find_set(std::string_view name);

/// The first folder that has anything of the set: below $HDXBAR_DATA, in the cache, or the
/// system's.
std::optional<std::filesystem::path> locate_set(const NamedSet& set);

/// What a user does to get a set that is not built in.
std::string how_to_get(const NamedSet& set);

/// Reads the set from these files. Throws an InputError unless it has the published shape.
Contents read_set_files(const NamedSet& set, const SetFiles& files, const Request& request,
                        std::uint64_t seed);

/// Reads the set by its own rules: no setting that describes a user's file applies to it.
Contents read_set(const NamedSet& set, const Request& request, std::uint64_t seed);

}  // namespace hdxbar
