#include "sim/cli/command.hpp"

#include <fmt/format.h>

#include "hdc/error.hpp"
#include "sim/report/out_folder.hpp"

namespace hdxbar {

std::vector<std::string> Invocation::values(const std::string& option) const {
  return has(option) ? options.at(option) : std::vector<std::string>();
}

const std::string& Invocation::value(const std::string& option) const {
  if (!has(option)) throw InputError(fmt::format("--{} is needed; see --help", option));
  return options.at(option).back();
}

double Invocation::quantity(const std::string& option, Unit unit, Bounds<double> bounds) const {
  double number = 0;
  SettingTable table;
  table.assign(table.quantity("--" + option, number, unit, bounds, "").key, value(option));
  return number;
}

std::size_t Invocation::integer(const std::string& option, Bounds<std::size_t> bounds) const {
  std::size_t number = 0;
  SettingTable table;
  table.assign(table.integer("--" + option, number, bounds, "").key, value(option));
  return number;
}

void Invocation::check_out_folder(std::string_view command, const Settings& settings) const {
  if (has("out")) const OutFolder checked(command, value("out"), settings);
}

Settings Invocation::settings() const {
  std::vector<Assignment> assignments;
  for (const std::string& text : values("set")) assignments.push_back(parse_assignment(text));
  return load_settings(operands, assignments);
}

}  // namespace hdxbar
