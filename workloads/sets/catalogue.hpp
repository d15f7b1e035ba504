// The named data sets: what each is, where it comes from, and how it is read and split.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "workloads/records.hpp"
#include "workloads/sets/readers.hpp"

namespace hdxbar {

/// As published; 0 stands for any number.
struct SetShape {
  std::size_t train = 0;
  std::size_t test = 0;
  std::size_t features = 0;
};

struct NamedSet {
  std::string_view name;
  std::string_view summary;
  std::string_view credit;
  std::string_view folder;    ///< Below $HDXBAR_DATA or the cache. Empty if the set is built in.
  std::string_view files;     ///< What belongs in that folder, in words.
  std::string_view origin;    ///< Where a user gets them.
  std::string_view download;  ///< Below `origin`. Empty if it has no direct link.
  std::string_view system_folder;  ///< Where a Debian package puts them.
  SetShape shape;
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

/// How the contents differ from the published set, or an empty string.
std::string shape_mismatch(const NamedSet& set, const Contents& contents);

/// Reads the set by its own rules: no setting that describes a user's file applies to it.
Contents read_set(const NamedSet& set, const Request& request, std::uint64_t seed);

}  // namespace hdxbar
