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
#include "sim/report/sweep_table.hpp"
#include "sim/study/sweep/sweep.hpp"

namespace hdxbar {

/// Runs the points, and hands over the text of each one's file.
void run_points(Sweep& sweep, std::vector<std::size_t> points,
                const std::function<void(std::size_t, const std::string&)>& deliver,
                const Progress& progress = no_progress);

class SweepFolder {
 public:
  /// Reads the data of every point. The sweep must outlive the folder. Throws an InputError as
  /// OutFolder does.
  SweepFolder(Sweep& sweep, std::filesystem::path folder, const Progress& progress = no_progress);

  /// Those of `points` that have no whole file yet.
  std::vector<std::size_t> missing(std::span<const std::size_t> points) const;

  /// Removes the table, report and config of an earlier sweep, whose points stay. Call it before
  /// running any, so that an unfinished sweep cannot seem finished.
  void begin() const;

  /// Throws an InputError if the text came from other settings, data or sources.
  void save(std::size_t point, std::string_view text) const;

  /// Runs and saves the missing ones of `points`, and returns their number.
  std::size_t complete(std::span<const std::size_t> points, const Progress& progress = no_progress);

  /// If no point is missing, writes settings.toml, report.html and then results.csv.
  std::optional<SweepTable> finish() const;

 private:
  /// Checks the folder as it is now.
  OutFolder out_folder() const;
  std::filesystem::path file_of(std::size_t point) const;
  std::optional<SavedPoint> load(std::size_t point) const;

  Sweep& sweep_;
  std::filesystem::path folder_;
  std::vector<std::string> digests_;
};

}  // namespace hdxbar
