// Config files in TOML, and the presets that ship inside the program.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/settings/table.hpp"

namespace hdxbar {

struct Preset {
  std::string name;
  std::string group;    ///< Its folder in configs/.
  std::string summary;  ///< Its first line of comment.
  std::string_view text;
};

const std::vector<Preset>& presets();

void apply_preset(const SettingTable& table, std::string_view name);

/// Applies a preset, or else a file, whose keys are added to `given`. Either may first name others
/// in a list `include`. The path of each file that is read is added to `files`.
void apply_config(const SettingTable& table, const std::string& config,
                  std::set<std::string>& given, std::vector<std::string>& files);

/// The list with which a config can start, of those of its keys that are not to count as given.
std::string write_from_presets(std::span<const std::string> keys);

/// Paths are written in full, except those of files that lie beside the config.
struct ConfigPlace {
  std::filesystem::path working_folder;  ///< Where relative paths start, if not in the current one.
  std::filesystem::path folder;          ///< Of the config, if that is known.
};

std::string write_config(std::span<const Setting* const> settings, const ConfigPlace& place = {});

/// The numbers under each key of an inline TOML table, such as `{ a = 1, b = [2, 3] }`.
std::optional<std::map<std::string, std::vector<double>>> parse_number_table(std::string_view text);

}  // namespace hdxbar
