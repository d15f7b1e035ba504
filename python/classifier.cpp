#include "hdc/error.hpp"
#include "hdc/model_file.hpp"
#include "hdc/parallel.hpp"
#include "python/binding.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/input_files.hpp"
#include "workloads/schema.hpp"
#include "workloads/screening.hpp"

namespace hdxbar {
namespace {

/// A model, with the training samples on which a chip calibrates itself.
struct Fitted {
  Model model;
  Samples calibration;
  std::vector<InputFile> inputs = {};
};

Fitted fit(const Settings& settings, Records& records, const Progress& progress) {
  require(settings.model_file.empty() && !settings.train_on_chip && settings.data.window == 0,
          "a Classifier trains one model on single rows; use hdxbar.run() for hdc.model, "
          "hdc.train_on_chip and data.window");
  mark_wild_values(records);
  Dataset data{.schema = learn_schema(records, all_rows(0, records.size()), settings.data)};
  data.train = encode_records(records, data.schema).samples;
  return {
      train_model(data.schema, data.train, model_options(settings), settings.run.seed, progress),
      calibration_samples(data.train, settings.hdc), input_files(settings)};
}

std::vector<Label> answer(const Fitted& fitted, Settings settings, Records& records,
                          std::optional<std::size_t> chip, const Progress& progress) {
  Dataset data{.schema = fitted.model.schema, .train = fitted.calibration};
  data.test = encode_records(records, data.schema).samples;
  if (!chip) return predict(fitted.model, data.test).labels;

  data.test.labels.assign(data.test.size(), 0);  // Only the answers are used, and not their score.
  settings.run.chips = 1;
  settings.run.queries = 0;
  Subject subject =
      prepare_subject(settings, std::make_shared<const Dataset>(std::move(data)), fitted.model);
  subject.training_queries = fitted.calibration;
  return run_chips(subject, settings, plan_for(subject, settings), progress, *chip).first_chip;
}

/// Runs `job(records, progress)` on the settings' threads. The samples are read by `schema`, if
/// there is one.
template <class Value, class Work>
Value on_records(const Settings& settings, const py::object& given, const Schema* schema,
                 const Work& job) {
  const HeldSamples samples = samples_from(given);
  return interruptibly([&](const Progress& progress) {
    Value value;
    with_threads(settings.run.threads, [&] {
      Records records = held_records(samples, {settings.data, schema});
      value = job(records, progress);
    });
    return value;
  });
}

}  // namespace

void bind_classifier(py::module_& module) {
  py::class_<Fitted>(module, "Fitted")
      .def(py::init([](const Settings& settings, const py::object& given) {
        return on_records<Fitted>(settings, given, nullptr,
                                  [&](Records& records, const Progress& progress) {
                                    return fit(settings, records, progress);
                                  });
      }))
      .def(py::init([](const std::filesystem::path& file, const py::buffer& features,
                       std::vector<std::string> texts, std::vector<Label> labels) {
        return Fitted{load_model(file),
                      {matrix_from(features), std::move(texts), std::move(labels)}};
      }))
      .def("predict",
           [](const Fitted& fitted, const Settings& settings, const py::object& given,
              std::optional<std::size_t> chip) {
             return on_records<std::vector<Label>>(settings, given, &fitted.model.schema,
                                                   [&](Records& records, const Progress& progress) {
                                                     return answer(fitted, settings, records, chip,
                                                                   progress);
                                                   });
           })
      .def("classes", [](const Fitted& fitted) { return fitted.model.schema.classes; })
      .def("save",
           [](const Fitted& fitted, const std::filesystem::path& file) {
             check_output(file, fitted.inputs);
             save_model(fitted.model, file);
           })
      .def("calibration", [](const Fitted& fitted) {
        const auto& [features, texts, labels] = fitted.calibration;
        return std::tuple(std::vector(features.values().begin(), features.values().end()),
                          std::pair(features.rows(), features.columns()), texts, labels);
      });
}

}  // namespace hdxbar
