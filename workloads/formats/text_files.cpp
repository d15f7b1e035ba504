// A folder or archive with one text in each file. The class is the file's folder or, where all lie
// in one, its name up to the first underscore or point.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

struct File {
  std::string_view path;  ///< What is left of it below the folders that are accounted for.
  const Member* member;

  std::string_view top_folder() const {
    const std::size_t slash = path.find('/');
    return slash == std::string_view::npos ? "" : path.substr(0, slash);
  }
};
using Files = std::vector<File>;

Files inside(const Files& files, std::string_view folder) {
  Files found;
  for (const File& file : files) {
    if (file.top_folder() == folder)
      found.push_back({file.path.substr(folder.size() + 1), file.member});
  }
  return found;
}

bool is_class(std::string_view name, const Request& request) {
  return request.schema != nullptr &&
         std::ranges::count(request.schema->classes, canonical_word(name)) > 0;
}

/// Enters the folders that wrap everything.
Files unwrapped(Files files, const Request& request) {
  for (;;) {
    const std::string_view folder = files.front().top_folder();
    if (folder.empty() || is_class(folder, request)) return files;
    Files within = inside(files, folder);
    if (within.size() < files.size()) return files;
    files = std::move(within);
  }
}

std::string text_of(const Member& member, const std::string& source) {
  static const std::set<std::string> not_texts{".csv", ".tsv", ".data", ".mat",
                                               ".npz", ".gz",  ".z",    ".zip"};
  if (not_texts.contains(lower_case(std::filesystem::path(member.name).extension().native()))) {
    throw InputError(fmt::format(
        "{} holds {}, which is not a text; to read a table, unpack it and name that one file",
        source, shown(member.name)));
  }
  std::string text(trimmed(utf8_text(member.bytes, fmt::format("{} in {}", member.name, source))));
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

Records read_files(const Files& files, const std::string& source, const Request& request) {
  const bool by_folder = !std::ranges::all_of(files, &std::string_view::empty, &File::top_folder);
  Records records{.source = source};
  for (const File& file : files) {
    if (by_folder && file.top_folder().empty()) {
      records.notes.push_back(
          fmt::format("{}: {} is in no class's folder and was left out", source, shown(file.path)));
      continue;
    }
    records.texts.push_back(text_of(*file.member, source));
    records.labels.push_back(canonical_word(
        by_folder ? file.top_folder() : file.path.substr(0, file.path.find_first_of("_."))));
  }
  // The names of files that are to be labelled need not mean anything.
  const auto known = [&](const std::string& label) { return is_class(label, request); };
  if (request.labels == LabelUse::optional && !std::ranges::all_of(records.labels, known)) {
    records.labels.clear();
  }
  return records;
}

bool looks_like_text_files(const Source& source, const Request& /*request*/) {
  return !source.members.empty();
}

Contents read_text_files(Source source, const Request& request) {
  if (source.members.empty()) {
    source.members.push_back(
        {std::filesystem::path(source.name).filename(), std::move(source.bytes)});
  }
  Files files;
  for (const Member& member : source.members) {
    const std::string name = lower_case(std::filesystem::path(member.name).stem().native());
    if (name != "readme" && name != "license" && name != "licence")
      files.push_back({member.name, &member});
  }
  check_shape(files.size(), 1, source.name);
  files = unwrapped(std::move(files), request);
  const Files train = inside(files, "train");
  const Files test = inside(files, "test");
  if (train.empty() || test.empty()) return {read_files(files, source.name, request)};
  return {read_files(train, source.name + "/train", request),
          read_files(test, source.name + "/test", request)};
}

}  // namespace

const Format text_files_format{"text-files", "", looks_like_text_files, read_text_files};

}  // namespace hdxbar
