#include "sim/study/result.hpp"

#include <algorithm>

namespace hdxbar {
namespace {

std::string part_name(const CostLine& line) {
  if (!line.component.ends_with("_memory")) return line.component;
  if (line.item == "sram_bit") return line.component + "_sram";
  const bool analog = line.item == "cell" || line.item == "driver" || line.item == "converter" ||
                      line.item == "sense_amplifier";
  return line.component + (analog ? "_" + line.item + "s" : "_logic");
}

}  // namespace

std::string loss_scope(const HardwareSummary& hardware) {
  return hardware.chip_accuracies.size() > 1 ? "chips and queries" : "queries";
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
