// Where the files of the named sets are kept, and how they are found.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/source.hpp"

namespace hdxbar {

/// $XDG_CACHE_HOME/hdxbar, or ~/.cache/hdxbar.
std::filesystem::path cache_folder();

/// The files of one set: those in a folder, or a fresh download that is still in memory.
class SetFiles {
 public:
  /// `advice` ends the message about a file that is not there.
  SetFiles(const std::filesystem::path& folder, std::string advice);
  SetFiles(Member download, std::string advice);

  /// Every file or folder whose name ends so, apart from the endings of compression and archives.
  /// If there is none, the zip files are searched. Throws an InputError if that finds none either.
  std::vector<Source> open_all(std::string_view ending) const;
  /// The first of them.
  Source open(std::string_view ending) const;
  /// Whether such a file or folder lies outside the zip files.
  bool has(std::string_view ending) const;

 private:
  Source open_entry(const Member& entry) const;

  std::vector<Member> entries_;  ///< On disk, they have paths and no bytes.
  bool on_disk_;
  std::string advice_;
};

}  // namespace hdxbar
