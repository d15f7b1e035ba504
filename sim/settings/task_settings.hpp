// What a run has its chips do, and the settings of learning and of factorizing.
#pragma once

#include <array>
#include <cstddef>

#include "hdc/options.hpp"
#include "models/unspecified.hpp"
#include "sim/settings/table.hpp"

namespace hdxbar {

enum class Task { classify, learn, factorize };
inline constexpr std::array task_names{"classify", "learn", "factorize"};

/// The stream of labelled samples that a chip learns from.
struct StreamOptions {
  std::size_t new_classes = 0;
  double pretraining = 1;
  double samples = unspecified;
  double interval_s = 0;
  std::size_t checkpoints = 4;
  double test_delay_s = 0;
};

struct TaskOptions {
  Task kind = Task::classify;
  StreamOptions stream;
  OnlineOptions online;
  FactorizerOptions factorizer;
};

void declare_settings(SettingTable& table, TaskOptions& options);

/// Marks the settings of the model and of the chip that the task has no use for.
void mark_unused_by_task(SettingTable& table, const TaskOptions& options);

}  // namespace hdxbar
