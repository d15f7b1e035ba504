#include "sim/study/import.hpp"

#include "hdc/model_file.hpp"

namespace hdxbar {

Model import_study(const std::filesystem::path& arrays, const std::filesystem::path& model_file) {
  std::vector<InputFile> inputs;
  for (const std::filesystem::path& path : imported_files(arrays)) {
    inputs.push_back({"the arrays", path});
  }
  check_output(model_file, inputs);
  Model model = import_arrays(arrays);
  save_model(model, model_file);
  return model;
}

}  // namespace hdxbar
