#include "sim/study/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <map>

namespace hdxbar {
namespace {

/// A note cut at its figures: there is one more piece of text than there are figures.
struct CutNote {
  std::vector<std::string> pieces{""};
  std::vector<std::string> figures;
};

/// A figure is a word of its own, so the digits in a name or a path are none.
CutNote cut_at_figures(std::string_view note) {
  CutNote cut;
  for (std::size_t at = 0; at < note.size();) {
    std::size_t end = at;
    if (at == 0 || note[at - 1] == ' ' || note[at - 1] == '(') {
      end = std::min(note.find_first_not_of("0123456789.", at), note.size());
      if (end > at && note[end - 1] == '.') --end;
    }
    const bool ends_word = end == note.size() || std::string_view(" %,.;:)").contains(note[end]);
    if (end > at && note[at] != '.' && ends_word) {
      cut.figures.emplace_back(note.substr(at, end - at));
      cut.pieces.emplace_back();
      at = end;
    } else {
      cut.pieces.back() += note[at++];
    }
  }
  return cut;
}

struct NoteGroup {
  std::vector<std::string> pieces;
  std::vector<std::map<double, std::string>> figures;  ///< The different ones in each place.
  std::vector<std::size_t> runs;

  std::string text() const {
    std::string joined = pieces.front();
    for (std::size_t i = 0; i < figures.size(); ++i) {
      joined += figures[i].begin()->second;
      if (figures[i].size() > 1)
        joined += (figures[i].size() == 2 ? " or " : " to ") + figures[i].rbegin()->second;
      joined += pieces[i + 1];
    }
    return joined;
  }
};

}  // namespace

std::vector<std::string> join_notes(std::span<const std::vector<std::string>> of_each_run,
                                    const RunNamer& name) {
  std::vector<NoteGroup> groups;
  for (std::size_t run = 0; run < of_each_run.size(); ++run) {
    for (const std::string& note : of_each_run[run]) {
      const CutNote cut = cut_at_figures(note);
      // Two such notes of one run speak of two things, such as two columns.
      auto group = std::ranges::find_if(groups, [&](const NoteGroup& other) {
        return other.pieces == cut.pieces && other.runs.back() != run;
      });
      if (group == groups.end()) group = groups.insert(group, {cut.pieces});
      group->runs.push_back(run);
      group->figures.resize(cut.figures.size());
      for (std::size_t i = 0; i < cut.figures.size(); ++i)
        group->figures[i].emplace(std::strtod(cut.figures[i].c_str(), nullptr), cut.figures[i]);
    }
  }
  std::vector<std::string> notes;
  notes.reserve(groups.size());
  for (const NoteGroup& group : groups) {
    notes.push_back((group.runs.size() < of_each_run.size() ? name(group.runs) + ": " : "") +
                    group.text());
  }
  return notes;
}

std::string listed(std::span<const std::string> words, std::string_view last) {
  constexpr std::size_t most = 6;
  if (words.size() == 1) return words.front();
  const bool cut = words.size() > most + 1;
  return fmt::format("{} {} {}", fmt::join(words.first(cut ? most : words.size() - 1), ", "), last,
                     cut ? fmt::format("{} more", words.size() - most) : words.back());
}

}  // namespace hdxbar
