#include "sim/report/sweep_folder.hpp"

#include <algorithm>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"

namespace hdxbar {

void run_points(Sweep& sweep, std::vector<std::size_t> points,
                const std::function<void(std::size_t, const std::string&)>& deliver,
                const Progress& progress) {
  sweep.run(
      std::move(points),
      [&](std::size_t point, const Result& result) {
        deliver(point, point_text(sweep.digest(point), result));
      },
      progress);
}

SweepFolder::SweepFolder(Sweep& sweep, std::filesystem::path folder, const Progress& progress)
    : sweep_(sweep), folder_(std::move(folder)), digests_(sweep.size()) {
  out_folder();
  check_output(folder_ / "points" / "0.json", sweep.inputs());
  std::size_t done = 0;
  for (const std::size_t point : sweep.schedule()) {
    progress("reading", done++, sweep.size());
    digests_[point] = sweep.digest(point);
  }
}

OutFolder SweepFolder::out_folder() const {
  return {"sweep", folder_, sweep_.whole(), sweep_.inputs()};
}

std::filesystem::path SweepFolder::file_of(std::size_t point) const {
  return resolved_path(folder_) / "points" / (digests_.at(point) + ".json");
}

std::optional<SavedPoint> SweepFolder::load(std::size_t point) const {
  std::error_code ignored;
  if (!exists(file_of(point), ignored)) return std::nullopt;
  return parse_point(read_file(file_of(point)), digests_[point]);
}

std::vector<std::size_t> SweepFolder::missing(std::span<const std::size_t> points) const {
  std::vector<std::size_t> absent;
  std::ranges::copy_if(points, std::back_inserter(absent),
                       [&](std::size_t point) { return !load(point); });
  return absent;
}

void SweepFolder::begin() const { out_folder().clear(); }

void SweepFolder::save(std::size_t point, std::string_view text) const {
  require(
      parse_point(text, digests_.at(point)).has_value(),
      "a point was run on other data, or by another build of hdxbar, than the sweep began with");
  write_file(file_of(point), text);
}

std::size_t SweepFolder::complete(std::span<const std::size_t> points, const Progress& progress) {
  const std::vector<std::size_t> absent = missing(points);
  if (!absent.empty()) begin();
  run_points(
      sweep_, absent, [&](std::size_t point, const std::string& text) { save(point, text); },
      progress);
  return absent.size();
}

std::optional<SweepTable> SweepFolder::finish() const {
  std::vector<SavedPoint> points;
  for (std::size_t point = 0; point < sweep_.size(); ++point) {
    std::optional<SavedPoint> saved = load(point);
    if (!saved) return std::nullopt;
    points.push_back(std::move(*saved));
  }
  SweepTable table = tabulate(sweep_.axes(), points);
  const Settings settings = sweep_.whole();
  out_folder().write({{"settings.toml", stamped_config(settings)},
                      {"report.html", page_text(table, settings)},
                      {"results.csv", csv_text(table)}});
  return table;
}

}  // namespace hdxbar
