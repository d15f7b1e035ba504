#include "sim/cli/cli.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cstdlib>
#include <sstream>

#include "hdc/error.hpp"
#include "hdc/nearest.hpp"
#include "hdc/simd/instructions.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/progress_bar.hpp"

namespace hdxbar {
namespace {

namespace po = boost::program_options;

std::vector<Command> commands() {
  return {
      run_command(),        //
      train_command(),      //
      sweep_command(),      //
      compare_command(),    //
      search_command(),     //
      inject_command(),     //
      inspect_command(),    //
      learn_command(),      //
      factorize_command(),  //
      predict_command(),    //
      export_command(),     //
      import_command(),     //
      device_command(),     //
      data_command(),       //
      fit_command(),        //
      settings_command(),   //
      presets_command(),    //
  };
}

std::string overview() {
  std::string text =
      "hdxbar simulates hyperdimensional computing on phase-change-memory crossbars.\n\n"
      "Usage: hdxbar COMMAND [CONFIG...] [--set KEY=VALUE]... [OPTION]...\n\n";
  for (const Command& command : commands()) {
    text += fmt::format("  {:<11}{}\n", command.name, command.summary);
  }
  return text +
         "\nA CONFIG is a preset or a TOML file. Later ones override earlier ones, and --set\n"
         "overrides all. `hdxbar COMMAND --help` gives a command's options.\n";
}

std::string help_for(const Command& command) {
  std::string text = fmt::format("Usage: hdxbar {} {}\n\n{}.\n\n", command.name, command.synopsis,
                                 command.summary);
  for (const Option& option : command.options) {
    text += fmt::format("  {:<24}{}\n", fmt::format("--{} {}", option.name, option.value_name),
                        option.help);
  }
  return text;
}

void parse(const Command& command, const std::vector<std::string>& words, Invocation& invocation) {
  po::options_description described;
  std::vector<std::string> names{"--help"};
  described.add_options()("help,h", "");
  for (const Option& option : command.options) {
    names.push_back("--" + option.name);
    if (option.value_name.empty()) {
      described.add_options()(option.name.c_str(), "");
    } else if (option.value_name.ends_with("...")) {
      described.add_options()(option.name.c_str(),
                              po::value<std::vector<std::string>>()->multitoken(), "");
    } else {
      described.add_options()(option.name.c_str(), po::value<std::string>(), "");
    }
  }
  try {
    constexpr int style =
        po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed =
        po::command_line_parser(words).options(described).style(style).run();
    for (const po::option& option : parsed.options) {
      auto& values =
          option.position_key >= 0 ? invocation.operands : invocation.options[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    }
  } catch (const po::unknown_option& error) {
    throw InputError(fmt::format("{} has no option {}; did you mean {}?", command.name,
                                 error.get_option_name(), nearest(error.get_option_name(), names)));
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

void dispatch(const std::vector<std::string>& arguments, Invocation invocation) {
  const std::string name = arguments.empty() ? "help" : arguments.front();
  if (name == "help" || name == "--help" || name == "-h") {
    invocation.out << overview();
    return;
  }
  if (name == "--version") {
    invocation.out << "hdxbar " HDXBAR_VERSION ", on " << vector_instructions() << '\n';
    return;
  }
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    if (command.name != name) continue;
    parse(command, {arguments.begin() + 1, arguments.end()}, invocation);
    if (invocation.has("help")) {
      invocation.out << help_for(command);
    } else {
      command.run(invocation);
    }
    return;
  }
  throw InputError(fmt::format("there is no command '{}'; did you mean '{}'? See hdxbar --help",
                               name, nearest(name, names)));
}

}  // namespace

int run_cli(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors,
            bool on_terminal) {
  const auto fail = [&](std::string_view message, int status) {
    errors << "hdxbar: " << message << '\n';
    return status;
  };
  std::ostringstream output;
  try {
    if (const char* vectors = std::getenv("HDXBAR_VECTORS")) limit_vector_instructions(vectors);
    std::optional<ProgressBar> bar;
    if (on_terminal) bar.emplace(errors);
    dispatch(arguments, {.out = output,
                         .remarks = errors,
                         .progress = bar ? Progress(std::ref(*bar)) : no_progress});
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
  out << output.str() << std::flush;
  return out ? 0 : fail("cannot write to standard output", 1);
}

}  // namespace hdxbar
