#include "sim/chip/targets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "sim/settings/table.hpp"

namespace hdxbar {
namespace {

void check_list(std::string_view key, std::string_view list, const StateTable& state,
                bool cmos_only) {
  std::vector<std::string> names;
  for (const State& target : state) {
    if (target.words > 0 && (target.is_cmos() || !cmos_only)) names.push_back(target.name);
  }
  for (const std::string& entry : target_entries(list)) {
    const auto named = [&](const std::string& name) { return names_target(entry, name); };
    if (std::ranges::any_of(names, named)) continue;
    throw InputError(fmt::format("{} names '{}'; did you mean '{}'? This chip has {}", key, entry,
                                 nearest(entry, names), fmt::join(names, ", ")));
  }
}

}  // namespace

void check_targets(const HardwareOptions& options, const StateTable& state) {
  if (options.faults.upsets_per_query > 0 && target_entries(options.faults.targets).empty()) {
    throw InputError("faults.targets names nothing to strike");
  }
  check_list("faults.targets", options.faults.targets, state, false);
  check_list("hardening.triplicate", options.hardening.triplicate, state, true);
  check_list("hardening.parity", options.hardening.parity, state, true);
  check_list("hardening.secded", options.hardening.secded, state, true);
}

}  // namespace hdxbar
