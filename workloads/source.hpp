// A file, an archive or a folder, unpacked into memory.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hdc/io/archive.hpp"

namespace hdxbar {

struct Source {
  std::string name;
  std::string bytes;            ///< Of a single file.
  std::vector<Member> members;  ///< Of a folder or an archive, by name, without hidden files.

  /// `bytes`. Throws an InputError if there are members instead.
  std::string& single_file();
};

/// Whether the bytes are an archive of several .npy files and nothing else.
bool is_npz(std::string_view bytes, std::string_view name);

/// Undoes compression. An archive of one file counts as that file, and an .npz file stays packed,
/// so that only the arrays that are needed are read.
Source unpack(std::string name, std::string bytes);

Source open_source(const std::filesystem::path& path);

}  // namespace hdxbar
