#include <fmt/format.h>

#include <algorithm>

#include "sim/cli/command.hpp"
#include "sim/settings/config_file.hpp"

namespace hdxbar {
namespace {

constexpr const char* page_heading = R"(# Settings

`hdxbar settings --markdown` writes this page from the program's own declarations.
[concepts.md](concepts.md#configs) says how to give settings. Each price under `technology` also has
the keys `.node`, `.provenance` and `.source`.
)";

/// The node, provenance and source of each price would only repeat one description.
bool annotates_price(std::string_view key) {
  return key.starts_with("technology.") && key != "technology.node" &&
         (key.ends_with(".node") || key.ends_with(".provenance") || key.ends_with(".source"));
}

std::string listing(Settings settings, bool markdown) {
  const SettingTable table = table_of(settings);
  std::string text = markdown ? page_heading : "";
  std::string section;
  for (const Setting& setting : table.settings()) {
    if (annotates_price(setting.key)) continue;
    std::string value = setting.text();
    const auto node = std::ranges::find(table.settings(), setting.key + ".node", &Setting::key);
    if (node != table.settings().end() && node->value() != SettingValue(0.0))
      value += " at " + node->text();
    if (!markdown) {
      text += fmt::format("{} = {}\n    {}. Takes {}.\n", setting.key, value, setting.description,
                          setting.accepts);
      continue;
    }
    if (const std::string own = setting.key.substr(0, setting.key.find('.')); own != section) {
      section = own;
      text += fmt::format("\n## {}\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n",
                          section);
    }
    text += fmt::format("| `{}` | {} | {} | {} |\n", setting.key, value, setting.accepts,
                        setting.description);
  }
  return text;
}

}  // namespace

Command settings_command() {
  return {"settings",
          "[CONFIG...] [--set KEY=VALUE]... [--toml | --markdown]",
          "List every setting with its value and its meaning",
          {set_option,
           {"toml", "", "Print them as a config file"},
           {"markdown", "", "Print them as the tables of docs/settings.md"}},
          [](const Invocation& call) {
            call.out << (call.has("toml") ? to_toml(call.settings(), false)
                                          : listing(call.settings(), call.has("markdown")));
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
