// The .ts files of the UCR and UEA archives: tags, @data, then a recording on each line. Colons
// part its channels and its label, and commas its values.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/formats/tagged_text.hpp"
#include "workloads/recordings.hpp"
#include "workloads/table/cell.hpp"

namespace hdxbar {
namespace {

/// The words after each tag, by its name in small letters.
class TsHeader {
 public:
  explicit TsHeader(std::span<const Line> lines) {
    for (const Line& line : lines) tags_[tag_of(line)] = split_words(after_tag(line), " \t");
  }

  std::span<const std::string_view> words(const std::string& tag) const {
    return tags_.contains(tag) ? tags_.at(tag) : std::span<const std::string_view>();
  }
  bool says(const std::string& tag, std::string_view word) const {
    return !words(tag).empty() && lower_case(words(tag).front()) == word;
  }

  /// Holds a recording to the number that a tag states, if it states one.
  void check(const std::string& tag, std::size_t found, const std::string& place) const {
    if (words(tag).empty() || says(tag, std::to_string(found))) return;
    throw InputError(fmt::format("{}: the header gives {} as {}, but the recording has {}", place,
                                 tag, shown(words(tag).front()), found));
  }

 private:
  std::map<std::string, std::vector<std::string_view>> tags_;
};

/// The parts between separators, with the empty ones. What is in brackets stays together.
std::vector<std::string_view> ts_parts(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  bool in_brackets = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == separator && !in_brackets)) {
      parts.push_back(trimmed(text.substr(start, i - start)));
      start = i + 1;
    } else if (text[i] == '(' || text[i] == ')') {
      in_brackets = text[i] == '(';
    }
  }
  return parts;
}

/// Values are plain, or pairs such as (12:00,3.5).
std::vector<double> ts_channel(std::string_view text, const std::string& place) {
  std::vector<double> values;
  for (std::string_view part : ts_parts(text, ',')) {
    if (part.starts_with('(') && part.ends_with(')')) {
      part.remove_suffix(1);
      part = trimmed(part.substr(part.rfind(',') + 1));
    }
    values.push_back(tagged_number(part, place));
  }
  return values;
}

bool looks_like_ts(const Source& source, const Request& /*request*/) {
  static const std::set<std::string> tags{"@problemname", "@timestamps",   "@univariate",
                                          "@missing",     "@equallength",  "@dimensions",
                                          "@classlabel",  "@serieslength", "@targetlabel"};
  return tags.contains(first_tag(source.bytes));
}

Contents read_ts(Source source, const Request& request) {
  const TaggedText text = split_tagged(source.single_file(), source.name, "#%");
  const TsHeader header(text.header);
  require(!header.says("@targetlabel", "true"),
          source.name + " has targets for regression, and no classes");
  const bool labelled = header.says("@classlabel", "true");
  require(labelled || request.labels != LabelUse::required,
          source.name +
              " lacks the line '@classLabel true'; add it, or name a file of labels in "
              "data.train_labels or data.test_labels");
  std::set<std::string> classes;
  for (const std::string_view word : header.words("@classlabel").subspan(labelled ? 1 : 0)) {
    if (labelled) classes.insert(lower_case(canonical_word(word)));
  }

  Recordings recordings;
  std::vector<std::string> labels;
  for (const Line& line : text.data) {
    const std::string place = line_place(source.name, line);
    std::vector<std::string_view> parts = ts_parts(line.text, ':');
    if (labelled) {
      require(parts.size() > 1, place + " has no colon before a label; mend the line");
      const std::string& label = labels.emplace_back(canonical_word(parts.back()));
      require(
          classes.empty() || label.empty() || classes.contains(lower_case(label)),
          fmt::format("{}: the label {} is not among those of @classLabel", place, shown(label)));
      parts.pop_back();
    }
    std::vector<std::vector<double>> channels;
    channels.reserve(parts.size());
    for (const std::string_view part : parts) channels.push_back(ts_channel(part, place));
    recordings.add(channels, place);
    header.check("@dimensions", channels.size(), place);
    if (header.says("@equallength", "true"))
      header.check("@serieslength", channels[0].size(), place);
  }
  Records records = recording_records(std::move(recordings), source.name, request);
  records.labels = std::move(labels);
  for (const Line& line : text.data) records.lines.push_back(line.number);
  if (header.says("@timestamps", "true")) {
    records.notes.push_back(source.name +
                            ": its time stamps were left out, so steps count as even");
  }
  return {std::move(records)};
}

}  // namespace

const Format ts_format{"ts", "ignore", looks_like_ts, read_ts};

}  // namespace hdxbar
