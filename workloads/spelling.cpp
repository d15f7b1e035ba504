#include "workloads/spelling.hpp"

#include <fmt/format.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <map>

#include "hdc/error.hpp"
#include "workloads/table/grid.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

/// Unicode's NFKC_Casefold, without a final point.
icu::UnicodeString folded(std::string_view word) {
  if (word.ends_with('.')) word.remove_suffix(1);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (normalizer == nullptr) throw std::runtime_error(u_errorName(status));
  return normalizer->normalize(icu::UnicodeString::fromUTF8(word), status);
}

/// For each word that is to change, what it becomes.
std::map<std::string, std::string> respellings(const std::vector<std::string>& words,
                                               const std::vector<std::string>& known) {
  std::map<std::string_view, std::size_t> weights;
  for (const std::string& word : words) ++weights[word];
  const std::size_t settled = words.size() + 1;
  for (const std::string& word : known) weights[word] = settled;
  weights.erase("");
  std::map<icu::UnicodeString, std::vector<std::string_view>> groups;
  for (const auto& [word, weight] : weights) groups[folded(word)].push_back(word);

  std::map<std::string, std::string> changes;
  for (const auto& [key, group] : groups) {
    const auto best = std::ranges::max(group, {}, [&](auto word) { return weights.at(word); });
    for (const std::string_view word : group) {
      if (word != best && weights.at(word) != settled) changes.emplace(word, best);
    }
  }
  return changes;
}

void unify(std::vector<std::string>& words, const std::vector<std::string>& known, Spelling rule,
           Records& records) {
  const auto changes = respellings(words, known);
  if (changes.empty()) return;
  for (std::size_t row = 0; row < words.size(); ++row) {
    const auto change = changes.find(words[row]);
    if (change == changes.end()) continue;
    if (rule == Spelling::automatic && folded(words[row]).countChar32() <= 2) {
      throw InputError(fmt::format(
          "{}: {} may or may not mean {}; set data.spelling to exact or loose",
          place_of(records.source, records.lines, row), shown(words[row]), shown(change->second)));
    }
    words[row] = change->second;
  }
  records.notes.push_back(
      fmt::format("{}: {} spelling(s) were read as another, such as {} as {} (see data.spelling)",
                  records.source, changes.size(), shown(changes.begin()->first),
                  shown(changes.begin()->second)));
}

}  // namespace

void unify_spellings(Records& records, const Schema* schema, Spelling rule) {
  if (rule == Spelling::exact) return;
  const std::vector<std::string> none;
  unify(records.labels, schema == nullptr ? none : schema->classes, rule, records);
  for (auto& [i, words] : records.words) {
    unify(words, schema == nullptr ? none : schema->columns.at(i).categories, rule, records);
  }
}

}  // namespace hdxbar
