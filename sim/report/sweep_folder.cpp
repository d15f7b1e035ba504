#include "sim/report/sweep_folder.hpp"

#include <algorithm>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"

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

void SweepFolder::begin() const { out_folder().clear(); }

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
  out_folder().write({{"settings.toml", stamped_config(sweep_.settings)},
                      {"report.html", page_text(table, sweep_.settings)},
                      {"results.csv", csv_text(table)}});
  return table;
}

}  // namespace hdxbar
