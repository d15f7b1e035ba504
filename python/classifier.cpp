#include "hdc/model_file.hpp"
#include "python/binding.hpp"
#include "sim/study/estimator.hpp"

namespace hdxbar {

void bind_classifier(py::module_& module) {
  py::class_<Estimator>(module, "Fitted")
      .def(py::init([](const Settings& settings, const py::object& given) {
        const HeldSamples samples = samples_from(given);
        return interruptibly(
            [&](const Progress& progress) { return train_estimator(settings, samples, progress); });
      }))
      .def(py::init([](const std::filesystem::path& file, const py::buffer& features,
                       std::vector<std::string> texts, std::vector<Label> labels) {
        return Estimator{load_model(file),
                         {matrix_from(features), std::move(texts), std::move(labels)}};
      }))
      .def("predict",
           [](const Estimator& fitted, const Settings& settings, const py::object& given,
              std::optional<std::size_t> chip) {
             const HeldSamples samples = samples_from(given);
             return interruptibly([&](const Progress& progress) {
               return estimator_answers(fitted, settings, samples, chip, progress);
             });
           })
      .def("classes", [](const Estimator& fitted) { return fitted.model.schema.classes; })
      .def("save", save_estimator)
      .def("calibration", [](const Estimator& fitted) {
        const auto& [features, texts, labels] = fitted.calibration;
        return std::tuple(std::vector(features.values().begin(), features.values().end()),
                          std::pair(features.rows(), features.columns()), texts, labels);
      });
}

}  // namespace hdxbar
