// Runs over every combination of some settings' values, sharing data and models between them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/study/input_files.hpp"
#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"
#include "sim/study/sweep/axes.hpp"

namespace hdxbar {

/// All that the files of a sweep depend on, besides the results of its points.
struct SweepOutline {
  Settings settings;  ///< As Sweep::whole() gives them.
  std::vector<sweep::Axis> axes;
  std::vector<InputFile> inputs;
  std::vector<std::string> digests;  ///< Of each point.
  std::vector<Settings> configs;     ///< For each value of an axis of configs, a point that has it.
  std::string data_records;          ///< For run.data_digest.
  std::vector<std::string> notes;    ///< On data that has changed.
};

/// Keeps finished points, so that a sweep can be killed, resumed and shared out.
class PointStore {
 public:
  virtual ~PointStore() = default;

  /// Those of `points` that are not kept yet.
  virtual std::vector<std::size_t> missing(std::span<const std::size_t> points) const = 0;
  /// Is called before any point is run.
  virtual void begin() const = 0;
  virtual void keep(std::size_t point, std::string_view digest, const Result& result) const = 0;
};

class Sweep {
 public:
  /// `over` is as for sweep::axes_of(). Throws an InputError if the settings of any point will not
  /// do.
  Sweep(Settings settings, std::span<const std::string> over);

  const std::vector<sweep::Axis>& axes() const { return axes_; }
  std::size_t size() const { return group_of_.size(); }
  /// What all points have in common, with the axes in sweep.over.
  Settings whole() const;
  /// The input_files() of all points.
  const std::vector<InputFile>& inputs() const { return input_files_; }
  Settings settings_at(std::size_t point) const;

  /// Every point, with those that share a model side by side.
  std::vector<std::size_t> schedule() const;
  /// Part number `index`, from 0, of `count` nearly equal parts of the schedule.
  std::vector<std::size_t> shard(std::size_t index, std::size_t count) const;

  /// The sweep::run_digest() of a point. It reads the point's data.
  std::string digest(std::size_t point);
  /// It reads the data of every point.
  SweepOutline outline(const Progress& progress = no_progress);

  /// Checks all the points, and then hands over the result of each as soon as it is finished.
  /// Neighbours that share a model train it once, or with run.repeats once for each seed.
  void run(std::vector<std::size_t> points, const std::function<void(std::size_t, Result)>& deliver,
           const Progress& progress = no_progress);

  /// Runs those of `points` that the store lacks, gives it each result, and returns their number.
  std::size_t complete(std::span<const std::size_t> points, const PointStore& store,
                       const Progress& progress = no_progress);

 private:
  /// Points that share a Subject.
  struct Group {
    std::string inputs;
    ModelOptions model;
    std::size_t queries = 0;
    std::size_t repeats = 1;

    bool operator==(const Group&) const = default;
  };

  /// Runs `job` with the point's settings, and names the point in an InputError.
  void at_point(std::size_t point, const std::function<void(const Settings&)>& job) const;
  void read(const Settings& settings);
  /// The sweep::content_digest() of the point's inputs.
  const std::string& content_of(std::size_t point, const Settings& settings);
  /// Throws an InputError for all that can be told of the points without training or simulating.
  void check(std::span<const std::size_t> points, const Progress& progress);
  /// Among neighbours that share a model, brings forward one point for each value of the settings
  /// that only a built chip can refuse, so that the user hears of a mistake in them early.
  void order_by_demands(std::vector<std::size_t>& points) const;

  Settings base_;
  std::string known_data_;  ///< The run.data_digest that was given.
  std::vector<sweep::Axis> axes_;
  std::vector<Group> groups_;
  std::vector<std::size_t> group_of_;
  std::vector<InputFile> input_files_;

  // Only the latest inputs are kept.
  std::string inputs_key_;
  Inputs inputs_;
  std::map<std::string, std::string> contents_;  ///< By the key of the inputs.
};

}  // namespace hdxbar
