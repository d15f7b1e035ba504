#include <fmt/format.h>

#include <algorithm>

#include "sim/cli/command.hpp"
#include "sim/report/settings_listing.hpp"
#include "sim/settings/config_file.hpp"

namespace hdxbar {

Command settings_command() {
  return {"settings",
          "[CONFIG...] [--set KEY=VALUE]... [--toml | --markdown]",
          "List every setting with its value and its meaning",
          {set_option,
           {"toml", "", "Print them as a config file"},
           {"markdown", "", "Print them as the tables of docs/settings.md"}},
          [](const Invocation& call) {
            call.out << (call.has("toml")
                             ? to_toml(call.settings(), false)
                             : settings_listing(call.settings(), call.has("markdown")));
          }};
}

Command presets_command() {
  return {"presets",
          "[NAME...]",
          "List the presets, or print the named ones",
          {},
          [](const Invocation& call) {
            call.settings();  // Refuses an unknown name.
            for (const Preset& preset : presets()) {
              if (call.operands.empty()) {
                call.out << fmt::format("{:<14}{:<20}{}\n", preset.group, preset.name,
                                        preset.summary);
              } else if (std::ranges::count(call.operands, preset.name) > 0) {
                call.out << preset.text;
              }
            }
          }};
}

}  // namespace hdxbar
