#include "workloads/sets/set_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

namespace fs = std::filesystem;

bool matches(std::string_view name, std::string_view ending) {
  for (const std::string_view packed :
       {".gz", ".Z", ".bz2", ".xz", ".zst", ".zip", ".tgz", ".tar"}) {
    if (name.ends_with(packed)) name.remove_suffix(packed.size());
  }
  return name.ends_with(ending);
}

void find_in_archive(Source archive, std::string_view ending, std::vector<Source>& found) {
  Source folder{.name = fmt::format("{} in {}", ending, archive.name)};
  for (Member& member : archive.members) {
    if (matches(member.name, ending)) {
      found.push_back(unpack(archive.name + "/" + member.name, std::move(member.bytes)));
    } else if (fs::path(member.name).parent_path().filename() == ending) {
      folder.members.push_back(std::move(member));
    }
  }
  if (!folder.members.empty()) found.push_back(std::move(folder));
}

}  // namespace

fs::path cache_folder() {
  const char* const cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return fs::path(cache) / "hdxbar";
  const char* const home = std::getenv("HOME");
  return fs::path(home == nullptr ? "." : home) / ".cache" / "hdxbar";
}

SetFiles::SetFiles(const fs::path& folder, std::string advice)
    : on_disk_(true), advice_(std::move(advice)) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (!entry.path().filename().native().starts_with('.')) entries_.push_back({entry.path()});
  }
  std::ranges::sort(entries_, {}, &Member::name);
}

SetFiles::SetFiles(Member download, std::string advice)
    : entries_{std::move(download)}, on_disk_(false), advice_(std::move(advice)) {}

Source SetFiles::open_entry(const Member& entry) const {
  return on_disk_ ? open_source(entry.name) : unpack(entry.name, entry.bytes);
}

bool SetFiles::has(std::string_view ending) const {
  return std::ranges::any_of(entries_,
                             [&](const Member& entry) { return matches(entry.name, ending); });
}

std::vector<Source> SetFiles::open_all(std::string_view ending) const {
  const bool loose = has(ending);
  std::vector<Source> found;
  for (const Member& entry : entries_) {
    if (matches(entry.name, ending)) found.push_back(open_entry(entry));
    if (!loose && entry.name.ends_with(".zip")) find_in_archive(open_entry(entry), ending, found);
  }
  if (found.empty()) throw InputError(fmt::format("cannot find {}: {}", ending, advice_));
  return found;
}

Source SetFiles::open(std::string_view ending) const { return std::move(open_all(ending).front()); }

}  // namespace hdxbar
