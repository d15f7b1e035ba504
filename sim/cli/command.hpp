// What a command of the program is. A new one is a source file and a line in cli.cpp.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "hdc/progress.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar {

/// What the user typed after the command's name, and where the command's output goes.
struct Invocation {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> options;
  /// Reaches standard output only once the command has succeeded.
  std::ostream& out;
  std::ostream& remarks;  ///< Standard error, for words that would spoil the output.
  Progress progress;

  bool has(const std::string& option) const { return options.contains(option); }
  /// Every value of an option, in order.
  std::vector<std::string> values(const std::string& option) const;
  /// Each throws an InputError if the option is missing or its value will not do.
  const std::string& value(const std::string& option) const;
  double quantity(const std::string& option, Unit unit, Bounds<double> bounds) const;
  std::size_t integer(const std::string& option, Bounds<std::size_t> bounds) const;

  /// Throws an InputError if --out names a folder in which the command's files may not go.
  void check_out_folder(std::string_view command, const Settings& settings) const;

  /// From the operands, as configs, and from --set.
  Settings settings() const;
};

struct Option {
  std::string name;
  std::string value_name;  ///< Empty for a switch. It ends in "..." if several may follow.
  std::string help;
};

inline const Option set_option{"set", "KEY=VALUE",
                               "Override a setting; `hdxbar settings` lists them"};
inline const Option json_option{"json", "", "Print one JSON object and nothing more"};

struct Command {
  std::string name;
  std::string synopsis;  ///< What follows the name.
  std::string summary;
  std::vector<Option> options;
  std::function<void(const Invocation&)> run;
};

Command run_command();
Command train_command();
Command learn_command();
Command factorize_command();
Command sweep_command();
Command compare_command();
Command search_command();
Command inject_command();
Command inspect_command();
Command predict_command();
Command export_command();
Command import_command();
Command device_command();
Command data_command();
Command fit_command();
Command settings_command();
Command presets_command();

}  // namespace hdxbar
