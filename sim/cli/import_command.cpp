#include <fmt/format.h>

#include "hdc/error.hpp"
#include "sim/cli/command.hpp"
#include "sim/study/import.hpp"

namespace hdxbar {
namespace {

void run_import(const Invocation& call) {
  require(call.operands.size() == 1, "import takes one .npz file, or one folder of .npy files");
  const std::string& file = call.value("model");
  const Model model = import_study(call.operands[0], file);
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
