#include "sim/report/out_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json.hpp>
#include <map>

#include "hdc/error.hpp"
#include "sim/report/job_files.hpp"
#include "sim/settings/config_file.hpp"
#include "sim/study/held_file.hpp"
#include "sim/study/input_files.hpp"
#include "sim/study/sweep/axes.hpp"

namespace hdxbar {
namespace {

namespace fs = std::filesystem;

/// The first name is one that no other command writes.
const std::map<std::string_view, std::vector<std::string>> files_of_command{
    {"run", {"predictions.csv", "settings.toml", "table.tex", "report.html", "result.json"}},
    {"sweep", {"results.csv", "settings.toml", "table.tex", "report.html"}},
    {"compare", {"differences.csv", "settings.toml", "table.tex", "report.html", "result.json"}},
    {"search",
     {"trials.csv", "front.csv", "fronts.csv", "best.toml", "settings.toml", "table.tex",
      "report.html", "result.json"}},
    {"inject", {"injections.csv", "settings.toml", "table.tex", "report.html", "result.json"}},
};

bool holds(std::string_view text, std::string_view part) { return text.contains(part); }

/// Whether the file has just the form in which hdxbar prints the settings that it gives.
bool is_as_printed(const fs::path& file, std::string_view text) {
  try {
    Settings settings = load_settings(std::vector{file.string()});
    const SettingTable table = table_of(settings);
    std::vector<const Setting*> given;
    for (const Setting& setting : table.settings()) {
      if (settings.given.contains(setting.key)) given.push_back(&setting);
    }
    return write_config(given) == text;
  } catch (const InputError&) {
    return false;
  }
}

/// Version 0.1.0 wrote no stamp, but the command's report quotes the config. If that report is
/// gone, the config's form and the command's other output have to tell.
bool is_our_config(std::string_view command, const fs::path& file, std::string_view text) {
  const fs::path report = file.parent_path() / "report.html";
  if (holds(read_start(report), fmt::format("<title>hdxbar {}</title>", command))) {
    return holds(read_file(report), "\"config\": " + boost::json::serialize(text));
  }
  const std::string other = command == "sweep" ? "points" : files_of_command.at(command).front();
  return exists(file.parent_path() / other) && is_as_printed(file, text);
}

/// Every version must be able to tell the files of all earlier ones, so this goes by their content.
bool is_our_file(std::string_view command, const fs::path& file, std::string_view start) {
  const std::string name = file.filename();
  const std::string_view header = start.substr(0, start.find('\n'));
  if (name.ends_with(".toml"))
    return is_stamped(read_file(file)) || is_our_config(command, file, start);
  if (name == "table.tex") return is_stamped(read_file(file));
  if (name == "samples.npz") return is_held_file(file);
  if (name == "differences.csv") return header == "figure,first,second,difference,low,high";
  if (name == "report.html") return holds(start, "<title>hdxbar ") && holds(start, "data-kind=");
  if (name == "result.json") {
    return start.starts_with("{\n  \"format_version\": ") && holds(start, "\"hdxbar_version\": ");
  }
  if (name == "predictions.csv") return header == "sample,label,reference,first_chip,chips_correct";
  if (name == "injections.csv") {
    return header == "injection,sample,target,word,bit,size,kind,cycle,clean,answer,verdict,later";
  }
  if (name == "results.csv") {
    // A table that the user put together from several sweeps has the same columns.
    const bool in_sweep = exists(file.parent_path() / "points") ||
                          holds(read_start(file.parent_path() / "report.html"), "hdxbar sweep<");
    return in_sweep && holds(header, ",data.train_samples,data.test_samples,data.classes,");
  }
  return header.ends_with("validation_accuracy,energy_j,latency_s,area_m2");
}

/// The settings as text, without those that cannot change a result.
std::string substance_of(Settings settings) {
  settings.run.threads = 0;
  settings.run.vcd.clear();
  settings.run.data_digest.clear();
  settings.assigned.clear();
  if (!settings.study.over.empty())
    settings.study.over = sweep::axes_text(sweep::axes_of(settings, {}));
  return to_toml(settings, true);
}

/// Whether `file` is a config of the job, and alone gives the job's settings.
bool repeats_job(const fs::path& file, const Settings& settings) {
  return std::ranges::any_of(settings.config_files, [&](const std::string& config) {
    const std::vector<std::string> alone{settings.working_folder / config};
    return is_same_file(file, alone.front()) &&
           substance_of(load_settings(alone)) == substance_of(settings);
  });
}

}  // namespace

OutFolder::OutFolder(std::string_view command, fs::path folder, const Settings& settings,
                     const std::vector<InputFile>& inputs)
    : command_(command), folder_(std::move(folder)), inputs_(inputs) {
  for (const std::string& name : files_of_command.at(command)) {
    const fs::path file = folder_ / name;
    if (name == "settings.toml" && repeats_job(file, settings)) continue;
    check(name);
    require(settings.run.vcd.empty() || !is_same_file(file, settings.run.vcd),
            fmt::format("run.vcd names {}, which the result would replace; choose another name",
                        file.string()));
    names_.push_back(name);
  }
}

OutFolder::OutFolder(std::string_view command, fs::path folder, const Settings& settings)
    : OutFolder(command, std::move(folder), settings, input_files(settings)) {}

void OutFolder::check(const std::string& name) const {
  check_output(folder_ / name, inputs_, [&](std::string_view start) {
    return is_our_file(command_, resolved_path(folder_) / name, start);
  });
}

bool OutFolder::check_companion(const Member& file) const {
  const fs::path path = folder_ / file.name;
  if (file.name == "settings.toml") return std::ranges::count(names_, file.name) > 0;
  if (!read_start(path).empty() && read_file(path) == file.bytes) return false;
  check(file.name);
  return true;
}

void OutFolder::write(std::vector<Member> files) const {
  std::erase_if(files, [&](const Member& file) {
    return std::ranges::count(names_, file.name) == 0 && !check_companion(file);
  });
  write_files(folder_, files);
}

void OutFolder::clear() const {
  for (const std::string& name : names_) remove(resolved_path(folder_) / name);
}

void check_replay_file(const fs::path& file, const Settings& settings) {
  check_output(file, input_files(settings), [](std::string_view start) {
    return start.starts_with("$version\n SystemC") && holds(start, " power_w ");
  });
}

}  // namespace hdxbar
