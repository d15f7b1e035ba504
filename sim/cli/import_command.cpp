#include <fmt/format.h>

#include "hdc/error.hpp"
#include "hdc/model_file.hpp"
#include "sim/cli/command.hpp"

namespace hdxbar {
namespace {

void run_import(const Invocation& call) {
  require(call.operands.size() == 1, "import takes one .npz file, or one folder of .npy files");
  const std::string& file = call.value("model");
  std::vector<InputFile> inputs;
  for (const std::filesystem::path& path : imported_files(call.operands[0])) {
    inputs.push_back({"the arrays", path});
  }
  check_output(file, inputs);
  const Model model = import_arrays(call.operands[0]);
  save_model(model, file);
  call.out << fmt::format("Saved {}: {} encoder, {} dimensions, {} classes.\n", file,
                          name_of(kind_of(model.encoder), encoder_names),
                          dimensions_of(model.encoder), model.schema.classes.size());
}

}  // namespace

Command import_command() {
  return {"import",
          "ARRAYS --model FILE",
          "Make a model of NumPy arrays, from a .npz file or a folder of .npy files",
          {{"model", "FILE", "Where the model goes, as a .npz file"}},
          run_import};
}

}  // namespace hdxbar
