#include "sim/study/search/design_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "hdc/error.hpp"
#include "workloads/text.hpp"

namespace hdxbar::design_search {
namespace {

using Rungs = std::vector<std::vector<Assignment>>;

Rungs numbers(const char* key, std::set<std::size_t> values, std::size_t given) {
  values.insert(given);
  Rungs rungs;
  for (const std::size_t value : values) rungs.push_back({{key, std::to_string(value)}});
  return rungs;
}

/// Powers of two and the steps halfway between, which fill whole tiles, up to the given number.
std::set<std::size_t> dimensions_below(std::size_t given) {
  std::set<std::size_t> values;
  for (std::size_t power = 64; power < given; power *= 2) values.insert({power, power + power / 2});
  std::erase_if(values, [&](std::size_t value) { return value >= given; });
  return values;
}

Rungs cells(const std::string& given_levels) {
  const auto rung = [](const char* weights, const std::string& levels) {
    return std::vector<Assignment>{{"chip.weights", weights}, {"chip.levels", levels}};
  };
  return {rung("binary", given_levels), rung("few-level", "2"), rung("few-level", "4"),
          rung("few-level", "8"), rung("analog", given_levels)};
}

std::vector<Rungs> all_ladders(const Settings& given) {
  const HardwareOptions& hardware = given.hardware;
  Rungs cascades;
  for (const char* name : cascade_names) cascades.push_back({{"hdc.cascade", name}});
  // Tiles stop at 1024 devices a side, beyond which few have been built.
  return {
      numbers("hdc.dimensions", dimensions_below(given.hdc.dimensions), given.hdc.dimensions),
      cascades,
      cells(std::to_string(hardware.storage.levels)),
      numbers("array.rows", {64, 128, 256, 512, 1024}, hardware.array.tile_rows),
      numbers("array.columns", {64, 128, 256, 512, 1024}, hardware.array.tile_columns),
      numbers("input.bits", {2, 3, 4, 5, 6, 8}, hardware.input_bits),
      numbers("adc.bits", {2, 3, 4, 5, 6, 7, 8}, hardware.array.adc.bits),
      numbers("adc.columns", {1, 2, 4, 8, 16, 32, 64, 128, 256}, hardware.array.adc.columns),
  };
}

std::vector<std::string_view> kept_keys(const Settings& given, const std::vector<Rungs>& ladders) {
  std::vector<std::string> keys;
  keys.reserve(ladders.size());
  for (const Rungs& rungs : ladders) keys.push_back(rungs[0][0].key);
  std::vector<std::string_view> kept = split_words(given.study.design_search.keep, ", ");
  for (const std::string_view key : kept) {
    require(std::ranges::count(keys, key) > 0,
            fmt::format("search.keep cannot name '{}'; a search varies {}", key,
                        fmt::join(keys, ", ")));
  }
  return kept;
}

}  // namespace

DesignSpace::DesignSpace(Settings given) {
  std::vector<Rungs> all = all_ladders(given);
  const std::vector<std::string_view> kept = kept_keys(given, all);
  const SettingTable table = table_of(given);
  for (Rungs& rungs : all) {
    const std::string key = rungs[0][0].key;
    if (std::ranges::count(kept, key) > 0 || !table.at(key).idle_because.empty()) continue;
    std::vector<Assignment> now = rungs[0];
    for (Assignment& assignment : now) assignment.value = table.at(assignment.key).text();
    const std::size_t origin = std::ranges::find(rungs, now) - rungs.begin();
    if (origin == rungs.size()) rungs.push_back(now);
    ladders_.push_back({std::move(rungs), origin, key != "hdc.cascade"});
  }
}

Design DesignSpace::origin() const {
  Design design;
  for (const Ladder& ladder : ladders_) design.push_back(ladder.origin);
  return design;
}

std::vector<Design> DesignSpace::neighbours(const Design& design) const {
  std::vector<Design> found;
  for (std::size_t i = 0; i < ladders_.size(); ++i) {
    for (std::size_t rung = 0; rung < ladders_[i].rungs.size(); ++rung) {
      const bool adjacent = rung + 1 == design[i] || rung == design[i] + 1;
      if (ladders_[i].ordered ? adjacent : rung != design[i]) found.emplace_back(design)[i] = rung;
    }
  }
  return found;
}

std::vector<Assignment> DesignSpace::describe(const Design& design) const {
  std::vector<Assignment> assignments;
  for (std::size_t i = 0; i < ladders_.size(); ++i) {
    std::ranges::copy(ladders_[i].rungs[design[i]], std::back_inserter(assignments));
  }
  return assignments;
}

Settings DesignSpace::apply(Settings settings, const Design& design) const {
  // The user is told only of idle settings that were theirs.
  std::set<std::string> given = settings.given;
  settings = with(std::move(settings), describe(design));
  settings.given = std::move(given);
  return settings;
}

}  // namespace hdxbar::design_search
