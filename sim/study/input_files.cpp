#include "sim/study/input_files.hpp"

#include <algorithm>

#include "workloads/sets/catalogue.hpp"

namespace hdxbar {

std::vector<InputFile> input_files(Settings settings) {
  std::vector<InputFile> files;
  const auto add = [&](std::string role, const std::filesystem::path& path) {
    if (!path.empty()) files.push_back({std::move(role), settings.working_folder / path});
  };
  for (const std::string& config : settings.config_files) add("a config", config);
  const SettingTable table = table_of(settings);
  for (const Setting& setting : table.settings()) {
    if (setting.is_path && setting.key != "run.vcd") add(setting.key, setting.text());
  }
  if (settings.data.train.empty()) {
    // A named set picks its files by name, so new ones may go beside them.
    std::error_code absent;
    const std::filesystem::path folder = locate_set(find_set(settings.data.set)).value_or("");
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
      add("the set " + settings.data.set, entry.path());
    }
  }
  return files;
}

std::vector<InputFile> input_files(const std::vector<Settings>& jobs) {
  std::vector<InputFile> files;
  for (const Settings& job : jobs) std::ranges::move(input_files(job), std::back_inserter(files));
  return files;
}

void check_waveform_file(const Settings& settings) {
  if (!settings.run.vcd.empty()) check_output(settings.run.vcd, input_files(settings));
}

}  // namespace hdxbar
