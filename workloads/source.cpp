#include "workloads/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

namespace fs = std::filesystem;

/// What file managers and version control leave among a user's files.
bool is_hidden(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) {
    return (part.native().starts_with('.') && part != "." && part != "..") || part == "__MACOSX" ||
           part == "Thumbs.db" || part == "desktop.ini";
  });
}

Source collection(std::string name, std::vector<Member> members) {
  std::erase_if(members, [](const Member& member) { return is_hidden(member.name); });
  if (members.empty()) throw InputError(fmt::format("{} holds no files", name));
  std::ranges::sort(members, {}, &Member::name);
  for (const Member& member : members) {
    utf8_text(member.name, "the name of a file in " + name);
  }
  return {.name = std::move(name), .members = std::move(members)};
}

Source read_folder(const fs::path& folder) {
  std::vector<Member> members;
  std::size_t size = 0;
  const auto links = fs::directory_options::follow_directory_symlink;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, links)) {
    const fs::path name = entry.path().lexically_relative(folder);
    if (is_hidden(name) || !entry.is_regular_file()) continue;
    check_size(size += entry.file_size(), folder.string());
    members.push_back({name});
  }
  for (Member& member : members) member.bytes = read_file(folder / member.name);
  return collection(folder, std::move(members));
}

}  // namespace

std::string& Source::single_file() {
  if (members.empty()) return bytes;
  throw InputError(
      fmt::format("{} holds {} file(s), such as {}; name one file, unpacked if need be", name,
                  members.size(), shown(members.front().name)));
}

bool is_npz(std::string_view bytes, std::string_view name) {
  if (!is_archive(bytes)) return false;
  const std::vector<Member> members = read_heads(bytes, name, 0);
  return members.size() > 1 && std::ranges::all_of(members, [&](const Member& member) {
           return utf8_text(member.name, name).ends_with(".npy") && !is_hidden(member.name);
         });
}

Source unpack(std::string name, std::string bytes) {
  bytes = decompress(std::move(bytes), name);
  if (!is_archive(bytes) || is_npz(bytes, name)) return {std::move(name), std::move(bytes)};
  Source source = collection(name, read_archive(bytes, name));
  if (source.members.size() > 1) return source;
  return {name, decompress(std::move(source.members.front().bytes), name)};
}

Source open_source(const fs::path& path) {
  try {
    return fs::is_directory(path) ? read_folder(path) : unpack(path, read_file(path));
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.code().message()));
  }
}

}  // namespace hdxbar
