// The folder of a sweep. Each finished point is a file in points/, named by its digest, so that a
// sweep can be killed, resumed and shared out, and never meets the points of another.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/report/out_folder.hpp"
#include "sim/report/sweep_formats.hpp"
#include "sim/study/sweep/sweep.hpp"

namespace hdxbar {

/// Throws an InputError if the sweep's files may not go into the folder, as OutFolder does.
void check_sweep_folder(const std::filesystem::path& folder, const Settings& settings,
                        const std::vector<InputFile>& inputs);

class SweepFolder final : public PointStore {
 public:
  /// For a folder that has passed check_sweep_folder().
  SweepFolder(std::filesystem::path folder, SweepOutline sweep);

  /// Those of `points` that have no whole file yet.
  std::vector<std::size_t> missing(std::span<const std::size_t> points) const override;

  /// Removes the table, report and config of an earlier sweep, whose points stay, so that an
  /// unfinished sweep cannot seem finished.
  void begin() const override;

  void keep(std::size_t point, std::string_view digest, const Result& result) const override;

  /// Keeps a point_text(). Throws an InputError if it came from other settings, data or sources.
  void save(std::size_t point, std::string_view text) const;

  /// If no point is missing, writes the configs, table.tex, report.html and then results.csv.
  std::optional<SweepTable> finish() const;

 private:
  /// Checks the folder as it is now.
  OutFolder out_folder() const;
  /// settings.toml and what goes with it.
  std::vector<Member> config_files() const;
  std::filesystem::path file_of(std::size_t point) const;
  std::optional<SavedPoint> load(std::size_t point) const;

  std::filesystem::path folder_;
  SweepOutline sweep_;
};

}  // namespace hdxbar
