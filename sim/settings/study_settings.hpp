// The settings of a sweep, of a design search, of the yield, and of repeating a study.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "sim/settings/table.hpp"

namespace hdxbar {

/// A figure of merit of a classifier's answers.
enum class Metric { accuracy, balanced_accuracy, f1 };
inline constexpr std::array metric_names{"accuracy", "balanced-accuracy", "f1"};
inline constexpr std::array all_metrics{Metric::accuracy, Metric::balanced_accuracy, Metric::f1};

struct YieldOptions {
  Metric metric = Metric::accuracy;
  double accuracy = 0;  ///< 0 for the software's, less `loss`.
  double loss = 0.01;
};

enum class Objective { energy, latency, area };
inline constexpr std::array objective_names{"energy", "latency", "area"};

struct DesignSearchOptions {
  Objective objective = Objective::energy;
  double max_loss = 0.01;
  std::string keep;
  std::size_t trials = 200;
  Metric metric = Metric::accuracy;
};

/// A sweep and a search each clear their own part before they run a design.
struct StudyOptions {
  YieldOptions yield;
  std::string over;
  DesignSearchOptions design_search;
  std::string over_folder;  ///< Of the config that gave `over`.
};

void declare_settings(SettingTable& table, StudyOptions& options);

}  // namespace hdxbar
