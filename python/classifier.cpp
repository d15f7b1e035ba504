#include "hdc/algebra/packed.hpp"
#include "hdc/encoders/given.hpp"
#include "hdc/model_file.hpp"
#include "python/binding.hpp"
#include "sim/study/estimator.hpp"
#include "sim/study/inspect.hpp"
#include "sim/study/vector_scores.hpp"

namespace hdxbar {
namespace {

using Chip = std::optional<std::size_t>;

/// A method that puts samples to the software or a chip, and gives Python `convert(answer)`.
template <class Ask, class Convert>
auto asking(Ask ask, Convert convert) {
  return
      [=](const Estimator& fitted, const Settings& settings, const py::object& given, Chip chip) {
        const HeldSamples samples = samples_from(given);
        return convert(interruptibly([&](const Progress& progress) {
          return ask(fitted, settings, samples, chip, progress);
        }));
      };
}

py::object components_of(const BitMatrix& queries) {
  std::vector<float> values;
  values.reserve(queries.rows() * queries.dimensions());
  std::vector<std::int16_t> codes(queries.dimensions());
  for (std::size_t row = 0; row < queries.rows(); ++row) {
    unpack_codes(queries.row(row), queries.code().bits, -1, codes);
    for (const float code : codes) values.push_back(code * queries.code().step);
  }
  return to_numpy(Array{{queries.rows(), queries.dimensions()}, std::move(values)});
}

template <class Read>
auto adopting(Read read) {
  return [=](const std::filesystem::path& path, const Settings& settings, const py::object& given) {
    std::optional<HeldSamples> calibration;
    if (!given.is_none()) calibration = samples_from(given);
    Estimator fitted = adopt_model(read(path), settings, calibration ? &*calibration : nullptr);
    if (is_directory(path)) return fitted;
    fitted.inputs.push_back({"the model", absolute(path)});
    return fitted;
  };
}

}  // namespace

void bind_classifier(py::module_& module) {
  module.def("scores", [](const py::buffer& prototypes, const py::buffer& queries,
                          const Settings& settings, Chip chip) {
    Matrix<float> vectors = matrix_from(prototypes);
    Samples samples{.features = matrix_from(queries)};
    const auto note = lost_magnitudes_note({.encoder = GivenEncoder()}, samples, settings);
    const Matrix<double> scores = interruptibly([&](const Progress& progress) {
      return vector_scores(std::move(vectors), std::move(samples.features), settings, chip,
                           progress);
    });
    return std::pair(to_numpy(Array{{scores.rows(), scores.columns()},
                                    std::vector(scores.values().begin(), scores.values().end())}),
                     note);
  });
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
      .def_static("load", adopting(load_model))
      .def_static("import_arrays", adopting(import_arrays))
      .def("learn",
           [](Estimator& fitted, const Settings& settings, const py::object& given,
              const std::vector<std::string>& classes) {
             std::optional<HeldSamples> samples;
             if (!given.is_none()) samples = samples_from(given);
             const py::gil_scoped_release released;
             teach_estimator(fitted, settings, samples ? &*samples : nullptr, classes);
           })
      .def("copy", [](const Estimator& fitted) { return fitted; })
      .def("predict", asking(estimator_answers,
                             [](std::vector<Label> answers) {
                               return to_numpy(vector_array(std::move(answers)));
                             }))
      .def("scores", asking(estimator_scores,
                            [](const ClassScores& found) { return to_numpy(score_arrays(found)); }))
      .def("encode", asking(estimator_encodings, components_of))
      .def("conductances",
           [](const Estimator& fitted, const Settings& settings, std::size_t chip) {
             return to_numpy(conductance_arrays(interruptibly(
                 [&](const Progress&) { return estimator_conductances(fitted, settings, chip); })));
           })
      .def("classes", [](const Estimator& fitted) { return fitted.model.schema.classes; })
      .def("dimensions",
           [](const Estimator& fitted) { return dimensions_of(fitted.model.encoder); })
      .def("columns", [](const Estimator& fitted) { return fitted.model.schema.columns.size(); })
      .def("save", save_estimator)
      .def("export_arrays",
           [](const Estimator& fitted, const std::filesystem::path& folder) {
             export_arrays(fitted.model, folder, fitted.inputs);
           })
      .def("calibration", [](const Estimator& fitted) {
        const auto& [features, texts, labels] = fitted.calibration;
        const Array numbers{{features.rows(), features.columns()},
                            std::vector(features.values().begin(), features.values().end())};
        return std::tuple(to_numpy(numbers), texts, labels);
      });
}

}  // namespace hdxbar
