#include <unistd.h>

#include <algorithm>
#include <bit>
#include <iostream>

#include "hdc/error.hpp"
#include "python/binding.hpp"
#include "sim/cli/cli.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar {
namespace {

Settings settings_from(const std::vector<std::string>& configs, const Pairs& pairs,
                       const py::object& train, const py::object& test) {
  Settings settings = load_settings(configs, assignments_from(pairs));
  if (train.is_none()) return settings;

  require(!settings.assigned.contains("data.train") && !settings.given.contains("data.test"),
          "give the samples either in memory or as data.train and data.test, and not both ways");
  HeldData data{samples_from(train)};
  if (!test.is_none()) data.test = samples_from(test);
  settings.data.at_hand = std::make_shared<const HeldData>(std::move(data));
  settings.data.train = in_memory_name;
  settings.data.test = test.is_none() ? "" : in_memory_name;
  return settings;
}

/// From a buffer with two or three axes, of float32 or float64 in C order.
Array array_from(const py::buffer& buffer) {
  const py::buffer_info info = buffer.request();
  require((info.ndim == 2 || info.ndim == 3) && (info.format == "f" || info.format == "d") &&
              PyBuffer_IsContiguous(info.view(), 'C') != 0,
          "the samples must be a matrix of float32 or float64 in C order");
  const std::string_view bytes(static_cast<const char*>(info.ptr), info.size * info.itemsize);
  const NumberType type{'f', static_cast<std::size_t>(info.itemsize),
                        std::endian::native == std::endian::big};
  return {{info.shape.begin(), info.shape.end()}, *decode_numbers(bytes, type)};
}

}  // namespace

std::vector<Assignment> assignments_from(const Pairs& pairs) {
  std::vector<Assignment> assignments;
  assignments.reserve(pairs.size());
  for (const auto& [key, value] : pairs) assignments.push_back({key, value});
  return assignments;
}

Matrix<float> matrix_from(const py::buffer& buffer) {
  const Array array = array_from(buffer);
  Matrix<float> matrix(array.shape[0], array.shape[1]);
  std::ranges::copy(array.floats(), matrix.values().begin());
  return matrix;
}

py::object to_numpy(const Array& array) {
  const auto convert = [&]<class T>(const std::vector<T>& values) -> py::object {
    if constexpr (std::is_same_v<T, std::string>) {
      return py::cast(values);
    } else {
      // Through the buffer protocol, so that the module does not depend on NumPy's own interface.
      const py::object flat = py::module_::import("numpy").attr("empty")(
          values.size(), py::format_descriptor<T>::format());
      std::ranges::copy(values, static_cast<T*>(flat.cast<py::buffer>().request(true).ptr));
      return flat.attr("reshape")(array.shape);
    }
  };
  return std::visit(convert, array.values);
}

py::dict to_numpy(const NamedArrays& arrays) {
  py::dict converted;
  for (const auto& [name, array] : arrays) converted[py::str(name)] = to_numpy(array);
  return converted;
}

HeldSamples samples_from(const py::handle& given) {
  using Words = std::vector<std::string>;
  return {.source = given.attr("source").cast<std::string>(),
          .numbers = array_from(given.attr("numbers")),
          .names = given.attr("names").cast<Words>(),
          .words = given.attr("words").cast<std::map<std::size_t, Words>>(),
          .categorical = given.attr("categorical").cast<std::vector<std::size_t>>(),
          .texts = given.attr("texts").cast<Words>(),
          .labels = given.attr("labels").cast<Words>()};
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
  module.def("check_shape", check_shape);
  bind_studies(module);
  bind_classifier(module);
}
