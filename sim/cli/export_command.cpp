#include <fmt/format.h>

#include "hdc/error.hpp"
#include "hdc/model_file.hpp"
#include "sim/cli/command.hpp"
#include "sim/study/predict.hpp"

namespace hdxbar {
namespace {

void run_export(const Invocation& call) {
  const std::string& model = call.value("model");
  const std::string& folder = call.value("out");
  const std::string format = call.has("format") ? call.value("format") : "numpy";
  if (format == "readmemh") {
    Settings settings = call.settings();
    settings.model_file = model;
    call.out << fmt::format(
        "Wrote the memory images, {} golden queries and a test bench into {}; README.txt there "
        "says how to run it.\n",
        readmemh_study(settings, folder), folder);
    return;
  }
  require(format == "numpy",
          fmt::format("--format cannot be '{}'; it takes numpy or readmemh", format));
  require(call.operands.empty() && !call.has("set"),
          "configs and --set choose the golden queries, which only --format readmemh has");
  export_arrays(load_model(model), folder, std::vector<InputFile>{{"--model", model}});
  call.out << fmt::format("Wrote the arrays into {}.\n", folder);
}

}  // namespace

Command export_command() {
  return {"export",
          "[CONFIG...] [--set KEY=VALUE]... [--format numpy|readmemh] --model FILE --out DIR",
          "Write a saved model as NumPy arrays, or as memory images with an RTL test bench",
          {set_option,
           {"format", "NAME", "numpy, or readmemh with golden queries from the configs' test data"},
           {"model", "FILE", "The model, as `hdxbar train` saved it"},
           {"out", "DIR", "The folder for the files"}},
          run_export};
}

}  // namespace hdxbar
