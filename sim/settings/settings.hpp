// All settings of a study, from presets, config files and assignments.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hdc/options.hpp"
#include "models/faults/environment.hpp"
#include "models/options.hpp"
#include "sim/settings/study_settings.hpp"
#include "sim/settings/table.hpp"
#include "sim/settings/task_settings.hpp"
#include "workloads/options.hpp"

namespace hdxbar {

namespace hw {
class BlockFactory;
}

struct RunOptions {
  std::size_t chips = 8;
  std::size_t queries = 0;  ///< 0 for all test samples.
  std::size_t seed = 1;
  std::size_t threads = 0;  ///< 0 for every core.
  Timing timing = Timing::transaction;
  std::string vcd;
  std::size_t vcd_queries = 4;
  bool vcd_vectors = false;
  std::size_t repeats = 1;
  std::string label;
  std::string data_digest;
};

/// What the settings are used for, which decides which of them can act.
enum class Job { run, train, inject, device };

struct Settings {
  DataOptions data;
  ModelOptions hdc;
  std::string model_file;
  bool train_for_noise = false;
  bool train_on_chip = false;
  HardwareOptions hardware;
  bool digital_twin = true;
  Environment environment;
  RunOptions run;
  StudyOptions study;
  TaskOptions task;

  /// Modules that take the place of built-in blocks; see sim/chip/factory.hpp. It may be null.
  std::shared_ptr<const hw::BlockFactory> blocks;

  Job job = Job::run;
  std::size_t injections = 0;  ///< Of Job::inject.
  /// The keys that the user gave, as opposed to a preset.
  std::set<std::string> given;
  /// Those of them that came from assignments, which override even the axes of sweep.over.
  std::set<std::string> assigned;
  /// The config files that were read, with their includes.
  std::vector<std::string> config_files;
  /// Where relative paths started when the settings were loaded.
  std::filesystem::path working_folder;
};

struct Assignment {
  std::string key;
  std::string value;

  bool operator==(const Assignment&) const = default;
};

/// Splits `KEY=VALUE`.
Assignment parse_assignment(std::string_view text);

/// Every setting, bound to `settings`.
SettingTable table_of(Settings& settings);

/// The defaults, overridden by each config in turn, and then by the assignments. A config is a TOML
/// file or the name of a preset. Throws an InputError for anything that will not do.
Settings load_settings(std::span<const std::string> configs = {},
                       std::span<const Assignment> assignments = {});

/// The settings with further configs, and then further assignments.
Settings with(Settings settings, std::span<const std::string> configs,
              std::span<const Assignment> assignments);
Settings with(Settings settings, std::span<const Assignment> assignments);

/// With the resistance of wires that were left to the process.
Settings with_wires_resolved(Settings settings);

/// A sentence for each setting that the user gave and that cannot act. It is exact once
/// hdc.encoder has been resolved.
std::vector<std::string> idle_settings(Settings settings);

/// A config file that gives these settings: every one, or only those that differ from the defaults.
std::string to_toml(Settings settings, bool changes_only);

/// A config file that turns `base` into `settings`. Paths of files that lie in `folder`, where the
/// config is to go, are relative to it.
std::string changes_toml(Settings settings, Settings base, const std::filesystem::path& folder);

}  // namespace hdxbar
