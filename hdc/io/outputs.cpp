#include "hdc/io/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <fstream>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

namespace fs = std::filesystem;

bool lies_in(const fs::path& file, const fs::path& folder) {
  for (fs::path above = resolved_path(file); above.has_relative_path();) {
    above = above.parent_path();
    if (is_same_file(above, folder)) return true;
  }
  return false;
}

/// Whether a link in the folder leads to the file, or to a folder above it.
bool is_linked_into(const fs::path& file, const fs::path& folder) {
  std::error_code error;
  const fs::path target = resolved_path(file);
  constexpr auto options = fs::directory_options::follow_directory_symlink |
                           fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator entry(folder, options, error), end; entry != end;
       entry.increment(error)) {
    if (fs::equivalent(*entry, target, error)) return true;
    if (entry->is_directory(error) && lies_in(target, *entry)) return true;
  }
  return false;
}

}  // namespace

bool is_same_file(const fs::path& first, const fs::path& second) {
  std::error_code ignored;
  const fs::path one = resolved_path(first);
  const fs::path other = resolved_path(second);
  return one == other || fs::equivalent(one, other, ignored);
}

void check_output(const fs::path& file, std::span<const InputFile> inputs) {
  check_writable(file);
  std::error_code ignored;
  if (fs::is_other(file, ignored)) return;  // A device or a pipe keeps nothing that could be lost.
  for (const auto& [role, path] : inputs) {
    if (!fs::is_directory(path, ignored)) {
      require(!is_same_file(file, path),
              fmt::format("cannot write {}: it would replace {}, which is read as {}; write to "
                          "another place",
                          file.string(), path.string(), role));
    } else if (lies_in(file, path) || is_linked_into(file, path)) {
      throw InputError(
          fmt::format("cannot write {}: it is part of the folder {}, all of which is read as {}; "
                      "write to another place",
                      file.string(), path.string(), role));
    }
  }
}

void check_output(const fs::path& file, std::span<const InputFile> inputs,
                  const Recogniser& is_ours) {
  check_output(file, inputs);
  const fs::path target = resolved_path(file);
  const std::string start = read_start(target);
  std::error_code ignored;
  // Only a link that leads nowhere is still a link once it is resolved.
  const bool unreadable =
      fs::is_symlink(target, ignored) || (access(target.c_str(), R_OK) != 0 && errno != ENOENT);
  require(start.empty() ? !unreadable : is_ours(start),
          fmt::format("cannot write {}: a file of that name is there, and hdxbar did not write it "
                      "as it is; move it, or write to another folder",
                      file.string()));
}

std::string read_start(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return "";
  std::string start(std::size_t{1} << 16U, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(stream.gcount());
  return start;
}

void write_files(const fs::path& folder, std::span<const Member> files) {
  std::deque<Draft> drafts;
  for (const auto& [name, bytes] : files) drafts.emplace_back(folder / name, bytes);
  for (Draft& draft : drafts) draft.commit();
}

}  // namespace hdxbar
