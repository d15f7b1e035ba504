#include "workloads/spelling.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "hdc/error.hpp"
#include "workloads/table/grid.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

std::string normalised(std::string_view word, int form) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(word.data()), std::ssize(word), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | form));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? std::string(word) : std::string(mapped, mapped + size);
}

/// The same for words that look exactly alike, whichever way their accents are stored.
std::string composed(std::string_view word) { return normalised(word, 0); }

/// Also the same in any letter case, and with or without a final point.
std::string folded(std::string_view word) {
  if (word.ends_with('.')) word.remove_suffix(1);
  return normalised(word, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
}

enum class Variant { slip, common, doubtful };

/// What a spelling is that occurs `count` times, beside one that occurs `usual` times.
Variant judge_variant(std::size_t count, std::size_t usual) {
  if (count >= 10 || (count >= 3 && 2 * count >= usual)) return Variant::common;
  return 10 * count <= usual ? Variant::slip : Variant::doubtful;
}

struct Respelling {
  std::string word;
  Variant variant;
};
using Respellings = std::map<std::string, Respelling>;

/// For each word that has the `key` of a known or a commoner one, that other word.
Respellings respellings(const std::vector<std::string>& words,
                        const std::vector<std::string>& known,
                        std::string (*key)(std::string_view)) {
  struct Use {
    bool known = false;
    std::size_t count = 0;
  };
  std::map<std::string_view, Use> uses;
  for (const std::string& word : words) ++uses[word].count;
  for (const std::string& word : known) uses[word].known = true;
  uses.erase("");
  std::map<std::string, std::vector<std::string_view>> groups;
  for (const auto& [word, use] : uses) groups[key(word)].push_back(word);

  Respellings found;
  for (const auto& [shared, group] : groups) {
    const auto rank = [&](auto word) { return std::pair(uses[word].known, uses[word].count); };
    const std::string_view best = std::ranges::max(group, {}, rank);
    // Beside two spellings that are apart, a third could be either.
    if (std::ranges::count_if(group, [&](auto word) { return uses[word].known; }) > 1) continue;
    const bool is_divided = std::ranges::any_of(group, [&](auto word) {
      return word != best && judge_variant(uses[word].count, uses[best].count) == Variant::common;
    });
    for (const std::string_view word : group) {
      if (word == best) continue;
      Variant variant = judge_variant(uses[word].count, uses[best].count);
      if (is_divided && variant == Variant::slip) variant = Variant::doubtful;
      // Training has shown that there is one class, and this file does not show that there are two.
      if (uses[best].known && (variant == Variant::doubtful || uses[best].count == 0)) {
        variant = Variant::slip;
      }
      found.emplace(word, Respelling{std::string(best), variant});
    }
  }
  return found;
}

void respell(std::vector<std::string>& words, const Respellings& changes, Records& records) {
  if (changes.empty()) return;
  for (std::string& word : words) {
    if (const auto change = changes.find(word); change != changes.end()) word = change->second.word;
  }
  records.notes.push_back(
      fmt::format("{}: {} spelling(s) were read as another, such as {} as {} (see data.spelling)",
                  records.source, changes.size(), shown(changes.begin()->first),
                  shown(changes.begin()->second.word)));
}

void unify(std::vector<std::string>& words, const std::vector<std::string>& known, Spelling rule,
           Records& records) {
  respell(words, respellings(words, known, composed), records);
  Respellings changes = respellings(words, known, folded);
  const auto stays = [&](const Respellings::value_type& change) {
    return rule == Spelling::automatic && change.second.variant != Variant::slip;
  };
  for (const auto& [word, other] : changes) {
    // One category too many does not change the task, as one class too many would.
    if (rule == Spelling::automatic && other.variant == Variant::doubtful &&
        &words == &records.labels) {
      const std::size_t row = std::ranges::find(words, word) - words.begin();
      throw InputError(fmt::format(
          "{}: {} may or may not mean {}; set data.spelling to exact or loose",
          place_of(records.source, records.lines, row), shown(word), shown(other.word)));
    }
  }
  if (const auto kept = std::ranges::find_if(changes, stays); kept != changes.end()) {
    records.notes.push_back(
        fmt::format("{}: {} was kept apart from {}; if they are one, set data.spelling to loose",
                    records.source, shown(kept->first), shown(kept->second.word)));
  }
  std::erase_if(changes, stays);
  respell(words, changes, records);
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
