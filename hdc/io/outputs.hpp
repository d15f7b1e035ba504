// What keeps a job from replacing its own inputs, or any file in its folder that is not ours.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "hdc/io/archive.hpp"

namespace hdxbar {

/// A file that a job reads, or a folder all of whose files it reads.
struct InputFile {
  std::string role;  ///< How the user gave it, such as "data.train".
  std::filesystem::path path;

  bool operator==(const InputFile&) const = default;
};

/// Whether both paths lead to one file, or will once their folders are made.
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// Throws an InputError if `file` cannot be written, if it is one of the inputs under any name, or
/// if it lies in a folder that is one.
void check_output(const std::filesystem::path& file, std::span<const InputFile> inputs);

/// Tells from the first 64 KiB of a file whether hdxbar wrote it.
using Recogniser = std::function<bool(std::string_view start)>;

/// For a file whose name hdxbar chose. Throws an InputError as check_output() does, and also if
/// there is a file of that name, which is not empty and not recognised.
void check_output(const std::filesystem::path& file, std::span<const InputFile> inputs,
                  const Recogniser& is_ours);

/// The first 64 KiB of a regular file, or an empty string if there is none to read.
std::string read_start(const std::filesystem::path& file);

/// As write_file(), but no file takes its place until all are written. They do so in order.
void write_files(const std::filesystem::path& folder, std::span<const Member> files);

}  // namespace hdxbar
