#include "sim/study/result.hpp"

#include <algorithm>

namespace hdxbar {
namespace {

std::string part_name(const CostLine& line) {
  if (line.item == "clock_bit" && line.component != account::hardening) return "clock_tree";
  if (line.item == "control") return line.item;
  if (!line.component.ends_with("_memory")) return line.component;
  static const std::map<std::string_view, std::string> kinds{
      {"cell", "_cells"},           {"driver", "_drivers"},
      {"row_load", "_drivers"},     {"pulse_generator", "_pulse_generators"},
      {"amplifier", "_amplifiers"}, {"integrator", "_integrators"},
      {"converter", "_converters"}, {"sense_amplifier", "_sense_amplifiers"},
      {"sram_bit", "_sram"},        {"sram_port", "_sram"},
      {"set_pulse", "_writes"},     {"reset_pulse", "_writes"}};
  const auto kind = kinds.find(line.item);
  return line.component + (kind == kinds.end() ? "_logic" : kind->second);
}

}  // namespace

bool has_uneven_classes(const Result& result) {
  return result.settings.task.kind != Task::factorize && is_uneven(result.reference.metrics);
}

double figure_of(const ReferenceSummary& reference, Metric metric) {
  return metric == Metric::accuracy ? reference.accuracy.mean : reference.metrics[metric];
}

const std::vector<double>& figures_of(const HardwareSummary& hardware, Metric metric) {
  return metric == Metric::accuracy ? hardware.chip_accuracies : hardware.answers.by_chip(metric);
}

std::string loss_scope(const Result& result) {
  if (!result.repeats.empty()) return "seeds, chips and queries";
  return result.hardware->chip_accuracies.size() > 1 ? "chips and queries" : "queries";
}

std::string extrapolation_note(const DeviceOptions& device) {
  return "The device's measurements reach an age of " +
         format_quantity(device.measured_age_s, Unit::second) +
         "; drift beyond that is extrapolated.";
}

std::vector<std::pair<std::string, double>> parts_of(const Bill& bill) {
  std::vector<std::pair<std::string, double>> parts;
  for (const CostLine& line : bill) {
    const std::string name = part_name(line);
    auto part = std::ranges::find(parts, name, &std::pair<std::string, double>::first);
    if (part == parts.end()) part = parts.emplace(part, name, 0);
    part->second += line.amount;
  }
  return parts;
}

}  // namespace hdxbar
