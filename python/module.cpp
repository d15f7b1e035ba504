#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "hdc/error.hpp"
#include "python/binding.hpp"
#include "sim/cli/cli.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar {
namespace {

Settings settings_from(const std::vector<std::string>& configs,
                       const std::vector<std::pair<std::string, std::string>>& pairs,
                       const py::object& train, const py::object& test) {
  std::vector<Assignment> assignments;
  assignments.reserve(pairs.size());
  for (const auto& [key, value] : pairs) assignments.push_back({key, value});
  Settings settings = load_settings(configs, assignments);
  if (train.is_none()) return settings;

  require(!settings.assigned.contains("data.train") && !settings.given.contains("data.test"),
          "give the samples either in memory or as data.train and data.test, and not both ways");
  require(settings.model_file.empty(),
          "hdc.model reads its columns from files; give the samples as data.train");
  Contents contents{records_from(train)};
  if (!test.is_none()) contents.test = records_from(test);
  settings.data.at_hand = std::make_shared<const Contents>(std::move(contents));
  settings.data.train = in_memory_name;
  settings.data.test = test.is_none() ? "" : in_memory_name;
  return settings;
}

}  // namespace

Matrix<float> matrix_from(const py::buffer& buffer) {
  const py::buffer_info info = buffer.request();
  require(info.ndim == 2 && info.format == "f" && PyBuffer_IsContiguous(info.view(), 'C') != 0,
          "the samples must be a matrix of float32 in C order");
  Matrix<float> matrix(info.shape[0], info.shape[1]);
  std::copy_n(static_cast<const float*>(info.ptr), info.size, matrix.values().begin());
  return matrix;
}

Records records_from(const py::handle& given) {
  using Words = std::vector<std::string>;
  Records records{.source = given.attr("source").cast<std::string>(),
                  .numbers = matrix_from(given.attr("numbers")),
                  .names = given.attr("names").cast<Words>(),
                  .words = given.attr("words").cast<std::map<std::size_t, Words>>(),
                  .texts = given.attr("texts").cast<Words>(),
                  .labels = given.attr("labels").cast<Words>()};
  records.label_column = records.numbers.columns();
  if (records.texts.empty()) check_shape(records.size(), records.numbers.columns(), records.source);
  require(std::ranges::none_of(records.numbers.values(), [](float x) { return std::isinf(x); }),
          records.source + " holds infinity, or a number too large for float32");
  return records;
}

}  // namespace hdxbar

PYBIND11_MODULE(_core, module) {
  using namespace hdxbar;
  module.attr("version") = HDXBAR_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  py::class_<Settings>(module, "Settings").def(py::init(&settings_from));
  module.def("main", [](const std::vector<std::string>& arguments) {
    return run_cli(arguments, std::cout, std::cerr, isatty(STDERR_FILENO) != 0);
  });
  bind_studies(module);
  bind_classifier(module);
}
