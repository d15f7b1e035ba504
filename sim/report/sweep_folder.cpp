#include "sim/report/sweep_folder.hpp"

#include <algorithm>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"
#include "sim/report/job_files.hpp"

namespace hdxbar {

void check_sweep_folder(const std::filesystem::path& folder, const Settings& settings,
                        const std::vector<InputFile>& inputs) {
  const OutFolder checked("sweep", folder, settings, inputs);
  check_output(folder / "points" / "0.json", inputs);
}

SweepFolder::SweepFolder(std::filesystem::path folder, SweepOutline sweep)
    : folder_(std::move(folder)), sweep_(std::move(sweep)) {}

OutFolder SweepFolder::out_folder() const {
  return {"sweep", folder_, sweep_.settings, sweep_.inputs};
}

std::filesystem::path SweepFolder::file_of(std::size_t point) const {
  return resolved_path(folder_) / "points" / (sweep_.digests.at(point) + ".json");
}

std::optional<SavedPoint> SweepFolder::load(std::size_t point) const {
  std::error_code ignored;
  if (!exists(file_of(point), ignored)) return std::nullopt;
  return parse_point(read_file(file_of(point)), sweep_.digests[point]);
}

std::vector<std::size_t> SweepFolder::missing(std::span<const std::size_t> points) const {
  std::vector<std::size_t> absent;
  std::ranges::copy_if(points, std::back_inserter(absent),
                       [&](std::size_t point) { return !load(point); });
  return absent;
}

void SweepFolder::begin() const {
  const OutFolder out = out_folder();
  for (const Member& file : config_files()) out.check_companion(file);
  out.clear();
}

std::vector<Member> SweepFolder::config_files() const {
  // The folder gets a copy of each config of an axis, with all that it changes.
  std::vector<Member> copies;
  std::vector<sweep::Axis> axes = sweep_.axes;
  for (const Settings& config : sweep_.configs) {
    const std::string name = "config-" + std::to_string(copies.size() + 1) + ".toml";
    std::ranges::find(axes, sweep::config_key, &sweep::Axis::key)->texts[copies.size()] = name;
    copies.push_back({name, overlay_config(config, sweep_.settings, folder_)});
  }
  Settings settings = sweep_.settings;
  settings.study.over = sweep::axes_text(axes);
  settings.given.insert("sweep.over");
  std::ranges::move(job_files("sweep", " --out again", settings, sweep_.data_records, folder_),
                    std::back_inserter(copies));
  return copies;
}

void SweepFolder::keep(std::size_t point, std::string_view digest, const Result& result) const {
  save(point, point_text(digest, result));
}

void SweepFolder::save(std::size_t point, std::string_view text) const {
  require(
      parse_point(text, sweep_.digests.at(point)).has_value(),
      "a point was run on other data, or by another build of hdxbar, than the sweep began with");
  write_file(file_of(point), text);
}

std::optional<SweepTable> SweepFolder::finish() const {
  std::vector<SavedPoint> points;
  for (std::size_t point = 0; point < sweep_.digests.size(); ++point) {
    std::optional<SavedPoint> saved = load(point);
    if (!saved) return std::nullopt;
    points.push_back(std::move(*saved));
  }
  SweepTable table = tabulate(sweep_.axes, points);
  table.notes.insert(table.notes.begin(), sweep_.notes.begin(), sweep_.notes.end());
  std::vector<Member> files = config_files();
  files.push_back(table_file(latex_text(table)));
  files.push_back({"report.html", page_text(table, sweep_.settings)});
  files.push_back({"results.csv", csv_text(table)});
  out_folder().write(std::move(files));
  return table;
}

}  // namespace hdxbar
